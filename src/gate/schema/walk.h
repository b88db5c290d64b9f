/* A walk applies a schema to a value. It counts its steps, reports violations, and stops at an
 * error. The functions of the keywords call back into it for each schema inside them. */
#pragma once

#include "gate/schema/keywords.h"

/* What a walk does with the violations that it meets. */
typedef enum {
    TELL_ALL,     /* each violation is a finding */
    TELL_FIRST,   /* the first is added to the message of another */
    TELL_NOTHING, /* only the answer counts */
} telling;

/* The resources that the walk is inside, innermost first. $dynamicRef searches them. */
typedef struct entered {
    const struct entered *outer;
    const resource *home;
} entered;

/* The state of one walk. */
struct walk {
    check_context *context;
    telling tells;
    const trail *told_from; /* under TELL_FIRST, the place that the message is already about */
    const entered *scope;
    size_t depth;
    schema_allowance allowance;
    bool has_stopped; /* with an error in the message; no answer counts after that */
};

/* The value that a schema is being applied to, with its path. */
struct instance {
    const value *node;
    const trail *where;
    bool *evaluated; /* a mark for each item or member; NULL unless a keyword will read them */
};

/* Applies a schema, and returns whether the instance meets it. */
bool walk_apply(walk *run, const schema *node, const instance *it);

/* Tests a schema that is allowed to fail, such as a choice of anyOf, and reports nothing. The parts
 * that it evaluated are marked only if it holds. */
bool walk_try(walk *run, const schema *node, const instance *it);

/* Adds to the message in hand the first violation of a schema that does not hold. */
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

/* These report a violation. The first gives the buffer for its message, and the second sends that
 * and returns false. Call them only if walk_is_telling(). */
buffer *walk_begin_violation(walk *run, const instance *it);
bool walk_end_violation(walk *run, const instance *it);

/* Reports a violation with a message as for printf, and is false. The message is built only if it
 * is wanted. */
#define VIOLATION(run, it, ...)                                                                    \
    (walk_is_telling(run) &&                                                                       \
     (buffer_printf(walk_begin_violation(run, it), __VA_ARGS__), walk_end_violation(run, it)))

/* These stop the walk with an error, and return false. */
bool walk_fail(walk *run, const instance *it, const char *format, ...) PRINTF_LIKE(3);
bool walk_out_of_steps(walk *run, const instance *it);
bool walk_out_of_memory(walk *run, const instance *it);

/* Takes steps from the allowance. If too few are left, it stops the walk and returns false. */
static inline bool walk_spend(walk *run, const instance *it, uint64_t steps)
{
    if (steps > run->allowance.steps_left)
        return walk_out_of_steps(run, it);
    run->allowance.steps_left -= steps;
    return true;
}

/* Spends the steps that reading so many bytes costs. */
static inline bool walk_scan(walk *run, const instance *it, size_t bytes)
{
    return walk_spend(run, it, 1 + bytes / 8);
}

/* Whether the pattern is found in the text. It is false too if that stops the walk. */
bool walk_matches(walk *run, const instance *it, const regex *pattern, span text);
