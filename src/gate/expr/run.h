/* What evaluation needs from its run: errors, the allowance of steps, memory, and memos. */
#pragma once

#include "gate/expr/datum.h"

/* These set the run's error and return false. `culprit` is the value to blame, and may be NULL. */
bool run_fail(expr_run *run, const datum *culprit, const char *format, ...) PRINTF_LIKE(3);
bool run_out_of_steps(expr_run *run);
bool run_out_of_memory(expr_run *run);

/* Points `run->at` to `culprit` if that is in the document, and otherwise clears it. */
void run_blame(expr_run *run, const datum *culprit);

/* Notes that a message shows this value, if it is the first of the document's to be shown. */
static inline void run_note_shown(expr_run *run, const datum *item)
{
    if (item->is_in_document && !run->first_shown)
        run->first_shown = item->node;
}

/* Takes steps from the allowance, and fails if too few are left. */
static inline bool run_spend(expr_run *run, uint64_t steps)
{
    if (steps > run->steps_left)
        return run_out_of_steps(run);
    run->steps_left -= steps;
    return true;
}

/* Pays for reading over so many bytes. */
static inline bool run_scan(expr_run *run, size_t bytes)
{
    return run_spend(run, bytes / 8);
}

/* The pool for what is being computed, which lasts as long as that is needed. */
static inline arena *run_pool(expr_run *run)
{
    return &run->pools[run->building_for];
}

/* Allocates from run_pool(), at one step for each byte. Returns NULL with the error set. */
void *run_alloc(expr_run *run, size_t size);
bool run_copy_text(expr_run *run, span text, datum *out);

/* Sets `self` and `parent`, and forgets what was true only of the ones before. */
void run_move_to(expr_run *run, const value *self, const trail *where);

/* What a run remembers for one part of an expression. */
typedef struct {
    size_t epoch;      /* it holds while its lifetime has this epoch */
    const char *error; /* if it could not be evaluated */
    const value *error_at;
    datum result;
    struct lookup *index;
    void *prepared; /* what a function has made of an argument */
} memo;

/* Finds the memo of a part, for which `owner` is any address that stands for it. If `*is_new`, the
 * memo is empty and the caller fills it. Returns NULL with the error set. */
memo *run_memo(expr_run *run, const void *owner, expr_lifetime lifetime, bool *is_new);

/* Where the run keeps the compiled form of a pattern. Returns NULL with the error set. */
const void **run_pattern_slot(expr_run *run, span pattern);
