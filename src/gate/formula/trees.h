/* The trees of the formulas in cells. Most formulas are copies of the one above, so the last tree
 * of each column is kept, and only its references are moved for the next cell. */
#pragma once

#include "gate/formula/syntax.h"

enum { KEPT_TREES = 64 };

/* The last tree of a column. */
typedef struct {
    arena pool;
    const formula *origin; /* NULL if the tree serves no other cell */
    const formula_node *root;
    const movable_reference *references;
    size_t bytes;
} kept_tree;

/* The kept trees, and their parser. Set `parser.book`, and leave the rest zeroed. */
typedef struct {
    formula_parser parser;
    kept_tree kept[KEPT_TREES];
    kept_tree *last;
} formula_trees;

/* The tree of a formula as if it stood in the cell `at`, which lasts until the next call. It is
 * NULL if the text is no formula, or if `parser.lacks_memory`. `last->bytes` is its size. */
const formula_node *formula_trees_get(formula_trees *trees, const formula *own,
                                      const grid_cell *at);

void formula_trees_free(formula_trees *trees);
