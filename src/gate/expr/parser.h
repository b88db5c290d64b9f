/* What the files of the parser share. Whatever returns false or NULL has set the error. */
#pragma once

#include "gate/expr/lexer.h"
#include "gate/expr/tree.h"

typedef struct {
    lexer in;
    size_t nesting;
    span variables[LIMIT_EXPR_LOOP_DEPTH];
    size_t loop_depth;
    bool asks_for_vars; /* it has tested for a key of `vars`, which may then be absent */
} parser;

/* Parses one expression from `offset` on, and stops at the token after it. */
const expr *parser_read(parser *p, expr_compiler *compiler, span source, size_t offset);

/* Fails at the current token. */
bool parser_expected(parser *p, const char *what);

/* Steps over `symbol`, which must be there. */
bool parser_take(parser *p, const char *symbol);

typedef struct {
    expr **each;
    size_t count, capacity;
} operand_list;

/* Fails if `operand` is NULL, so that the result of parsing it can be passed straight in. */
bool parser_add_operand(parser *p, operand_list *list, expr *operand);

/* Adds expressions with commas between them, and steps over `closer`. */
bool parser_add_operands(parser *p, operand_list *list, const char *closer);

/* Makes the node for the source from `start` to the last token that was taken. */
expr *parser_make(parser *p, expr_kind kind, const char *start, expr *const *operands,
                  size_t count);

expr *parse_expression(parser *p);

/* The name has been taken. `receiver` is what stands before the dot, or NULL. */
expr *parse_name(parser *p, span name);
expr *parse_call(parser *p, span name, expr *receiver);
expr *parse_member(parser *p, span name, expr *receiver);
