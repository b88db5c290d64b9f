/* A divergence is something that replay finds wrong with a trace. */
#pragma once

#include "base/error.h"
#include "base/limits.h"

typedef enum {
    DIVERGED_CHAIN,  /* the bytes are not those that were sealed */
    DIVERGED_RESULT, /* the records are not those that the inputs give */
    DIVERGED_PIN,    /* it may be sound, but it is not the trace that was asked for */
    DIVERGED_KINDS,
} divergence_kind;

/* The divergences of one trace. It starts zeroed, keeps the first few, and counts all. */
typedef struct {
    fault shown[LIMIT_SHOWN_DIVERGENCES];
    size_t count;
    bool has[DIVERGED_KINDS];
} divergences;

/* Records a divergence at a `line` of the trace, or at none if that is 0. `found` may be NULL, for
 * a caller that needs only the answer. Returns false. */
bool diverge(divergences *found, divergence_kind kind, size_t line, const char *format, ...)
    PRINTF_LIKE(4);

void divergences_add_all(divergences *found, const divergences *more);

static inline size_t divergences_shown(const divergences *found)
{
    return found->count < LIMIT_SHOWN_DIVERGENCES ? found->count : LIMIT_SHOWN_DIVERGENCES;
}
