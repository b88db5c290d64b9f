/* The lexer, which splits an expression into tokens and reads its numbers and quoted texts. */
#pragma once

#include "gate/expr/datum.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_SYMBOL, TOKEN_CONSTANT } token_kind;

/* A place in the source, and the token there. */
typedef struct {
    expr_compiler *compiler;
    span source;
    const char *taken_until; /* the end of the token before this one */

    token_kind kind;
    span text;
    datum constant; /* the value of a TOKEN_CONSTANT */
} lexer;

/* Move to the token at `offset`, and to the next one. Both return false with the compiler's error
 * set. */
bool lexer_start(lexer *in, expr_compiler *compiler, span source, size_t offset);
bool lexer_advance(lexer *in);

/* Sets the compiler's error, placed at `at`, and returns false. */
bool lexer_fail(lexer *in, const char *at, const char *format, ...) PRINTF_LIKE(3);

static inline bool lexer_is_at(const lexer *in, const char *word)
{
    return in->kind != TOKEN_CONSTANT && span_is(in->text, word);
}
