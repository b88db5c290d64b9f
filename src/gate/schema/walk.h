/* Applying a schema to a value: the allowance, the violations and the errors. */
#pragma once

#include "gate/schema/keywords.h"

typedef enum {
    TELL_ALL,     /* each violation is a finding */
    TELL_FIRST,   /* the first is added to the message of another */
    TELL_NOTHING, /* only the answer counts */
} telling;

/* The resources that have been entered, innermost first. */
typedef struct entered {
    const struct entered *outer;
    const resource *home;
} entered;

struct walk {
    check_context *context;
    telling tells;
    const trail *told_from; /* under TELL_FIRST, the place that the message is already about */
    const entered *scope;
    size_t depth;
    schema_allowance allowance;
    bool has_stopped; /* with an error in the message; no answer counts after that */
};

struct instance {
    const value *node;
    const trail *where;
    bool *evaluated; /* a mark for each item or member; NULL unless a keyword will read them */
};

bool walk_apply(walk *run, const schema *node, const instance *it);

/* Applies a schema that may fail with no harm. Its marks count only if it holds. */
bool walk_try(walk *run, const schema *node, const instance *it);

/* Adds the first violation of a schema that does not hold to the message. */
void walk_add_reason(walk *run, const schema *node, const instance *it);

/* Notes the answer of one more clause or part in `*ok`, and says whether to look at the next. */
static inline bool walk_goes_on(const walk *run, bool *ok, bool holds)
{
    *ok &= holds;
    return holds || (run->tells == TELL_ALL && !run->has_stopped);
}

static inline bool walk_is_telling(const walk *run)
{
    return run->tells != TELL_NOTHING && !run->has_stopped;
}

/* A violation in two halves, between which the message is written. Only while telling. */
buffer *walk_begin_violation(walk *run, const instance *it);
bool walk_end_violation(walk *run, const instance *it);

/* False. The message is not even built unless it is wanted. */
#define VIOLATION(run, it, ...)                                                                    \
    (walk_is_telling(run) &&                                                                       \
     (buffer_printf(walk_begin_violation(run, it), __VA_ARGS__), walk_end_violation(run, it)))

/* These stop the walk, and return false. */
bool walk_fail(walk *run, const instance *it, const char *format, ...) PRINTF_LIKE(3);
bool walk_out_of_steps(walk *run, const instance *it);
bool walk_out_of_memory(walk *run, const instance *it);

static inline bool walk_spend(walk *run, const instance *it, uint64_t steps)
{
    if (steps > run->allowance.steps_left)
        return walk_out_of_steps(run, it);
    run->allowance.steps_left -= steps;
    return true;
}

/* Pays for reading over so many bytes. */
static inline bool walk_scan(walk *run, const instance *it, size_t bytes)
{
    return walk_spend(run, it, 1 + bytes / 8);
}

/* False too if the walk has stopped. */
bool walk_matches(walk *run, const instance *it, const regex *pattern, span text);
