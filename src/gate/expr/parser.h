/* What the files of the parser share: parser.c has the grammar, and names.c the meaning of names.
 * Each function sets the compiler's error before it returns false or NULL. */
#pragma once

#include "gate/expr/lexer.h"
#include "gate/expr/tree.h"

typedef struct {
    lexer in;
    size_t nesting;                        /* how deeply the parser has recursed */
    span variables[LIMIT_EXPR_LOOP_DEPTH]; /* of the loops that are open */
    size_t loop_depth;
    bool asks_for_vars; /* has(vars...) was seen, so a key of `vars` may be absent */
} parser;

/* Parses one expression from `offset` on, and stops at the token after it. */
const expr *parser_read(parser *p, expr_compiler *compiler, span source, size_t offset);

/* Fails at the current token, saying that `what` was expected there. */
bool parser_expected(parser *p, const char *what);

/* Steps over `symbol`, which must be there. */
bool parser_take(parser *p, const char *symbol);

typedef struct {
    expr **each;
    size_t count, capacity;
} operand_list;

/* Adds an operand. It fails if that is NULL, so that the result of parsing one can be passed
 * straight in. */
bool parser_add_operand(parser *p, operand_list *list, expr *operand);

/* Adds expressions with commas between them, and steps over `closer`. */
bool parser_add_operands(parser *p, operand_list *list, const char *closer);

/* Makes the node for the source from `start` to the last token that was taken. */
expr *parser_make(parser *p, expr_kind kind, const char *start, expr *const *operands,
                  size_t count);

expr *parse_expression(parser *p);

/* These parse a variable, a call and a member, once `name` has been taken. `receiver` is what
 * stands before the dot, or NULL. */
expr *parse_name(parser *p, span name);
expr *parse_call(parser *p, span name, expr *receiver);
expr *parse_member(parser *p, span name, expr *receiver);
