/* Parses the text of a formula, as a file holds it, into a tree. syntax.c reads constants, calls
 * and operators, and syntax_references.c reads references. */
#pragma once

#include "gate/formula/address.h"

typedef enum {
    NODE_VALUE, /* a constant, or a reference whose area is known */
    NODE_OMITTED,
    NODE_NAME,
    NODE_CALL,
    NODE_CHAIN, /* operands with operators of one rank between them, taken from the left */
    NODE_NEGATION,
    NODE_PERCENT,
    NODE_BRACKETS,
    NODE_OTHER_BOOK,
} node_kind;

/* The operators. A spelling comes before any that is the start of it, as <= does before <. */
typedef enum {
    OPERATOR_NONE,
    OPERATOR_NOT_EQUAL,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,
    OPERATOR_EQUAL,
    OPERATOR_LESS,
    OPERATOR_MORE,
    OPERATOR_JOIN,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_POWER,
    OPERATOR_UNION,
    OPERATOR_INTERSECT,
    OPERATOR_RANGE,
} formula_operator;

/* One node of a formula's tree. */
typedef struct formula_node {
    node_kind kind;
    formula_operator joined_by; /* in a chain, what stands before it */
    operand value;
    span name;       /* of a function or a defined name */
    uint32_t sheet;  /* in whose scope a defined name is looked for first */
    uint32_t count;  /* of its children */
    uint32_t height; /* the levels below it, which bounds every walk through the tree */
    struct formula_node *first, *next; /* its first child, and its next sibling */
} formula_node;

/* An address in a formula, and the areas that were made from it, one for each of its sheets. */
typedef struct movable_reference {
    const struct movable_reference *next;
    address written;
    area *parts;
} movable_reference;

/* A parser, which serves many formulas in turn. Set `book`, `pool` and the formula's place before
 * each, and free `key` at the end. */
typedef struct {
    const grid *book;
    uint32_t sheet, row, column; /* where the formula stands */
    shift by;                    /* what its addresses are moved by */
    arena *pool;

    span rest;
    size_t depth;
    size_t bytes;                        /* what the last formula took from the pool */
    const movable_reference *references; /* of the last formula */
    bool picks_own_row;                  /* it has a table's [@...], and so cannot be moved */
    doubt_kind refusal;                  /* why the last formula gave no tree, if it gave none */
    buffer key;
    bool lacks_memory;
} formula_parser;

/* Gives the tree of a formula, in the parser's pool. It is NULL if the text is no formula or is
 * past a limit, which `refusal` tells apart, or if memory ran out. */
const formula_node *formula_parse(formula_parser *in, span text);

/* The rest is for the two halves of the parser. Each gives NULL on an error. */
void *parser_allocate(formula_parser *in, size_t size);
formula_node *parser_new_node(formula_parser *in, node_kind kind);
formula_node *parser_new_value(formula_parser *in, operand constant);

/* Takes text between two marks, in which that mark is doubled. The first mark has been taken. */
bool parser_take_quoted(formula_parser *in, char mark, span *text);

/* Whether a sheet, an address or a table comes next, or the link to another workbook. */
bool parser_is_at_reference(const formula_parser *in);
formula_node *parser_take_reference(formula_parser *in);

/* The rows of a table that is named with no brackets after it. NULL if there is no such table. */
formula_node *parser_find_table(formula_parser *in, span name);
