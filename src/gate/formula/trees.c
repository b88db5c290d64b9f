#include "gate/formula/trees.h"

enum { LARGEST_KEPT_BYTES = 64 << 10 };

static void move_references(const kept_tree *tree, shift by)
{
    for (const movable_reference *each = tree->references; each; each = each->next) {
        area moved = address_area(&each->written, by);
        for (area *part = each->parts; part; part = (area *)part->next) {
            moved.sheet = part->sheet;
            moved.next = part->next;
            *part = moved;
        }
    }
}

static void parse(formula_parser *parser, const formula *own, const grid_cell *at, kept_tree *tree)
{
    arena_reset(&tree->pool);
    parser->pool = &tree->pool;
    parser->sheet = own->sheet;
    parser->row = at->row;
    parser->column = at->column;
    parser->by = formula_shift_to(parser->book, own, at);
    tree->root = formula_parse(parser, own->text);
    tree->references = parser->references;
    tree->bytes = parser->bytes;
    tree->origin =
        tree->root && !parser->picks_own_row ? &parser->book->formulas[own->origin] : NULL;
}

const formula_node *formula_trees_get(formula_trees *trees, const formula *own, const grid_cell *at)
{
    const grid *book = trees->parser.book;
    if (trees->last && trees->last->bytes > LARGEST_KEPT_BYTES) {
        arena_free(&trees->last->pool);
        *trees->last = (kept_tree){0};
    }
    kept_tree *tree = trees->last = &trees->kept[at->column % KEPT_TREES];
    if (tree->origin == &book->formulas[own->origin])
        move_references(tree, formula_shift_to(book, own, at));
    else
        parse(&trees->parser, own, at, tree);
    return tree->root;
}

void formula_trees_free(formula_trees *trees)
{
    for (size_t i = 0; i < KEPT_TREES; i++)
        arena_free(&trees->kept[i].pool);
    buffer_free(&trees->parser.key);
}
