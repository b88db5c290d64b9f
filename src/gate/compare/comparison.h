/* This folder compares two updates of a schedule: it lists what was changed, and splits the move of
 * the finish into what progress caused and what the changes did. Start with this file.
 *
 * pairing.h pairs the tasks by id. Each file named *_changes.c finds one sort of change,
 * half_step.c makes the split, and comparison_text.c words the whole for people. */
#pragma once

#include "gate/engine/computed.h"

/* The kinds of change, in the order in which they are listed, which puts what is hardest to excuse
 * first. */
typedef enum {
    CHANGE_ACTUAL_REWRITTEN,
    CHANGE_PROGRESS_REVERSED,
    CHANGE_ACTUAL_BACKDATED,
    CHANGE_OPTION,
    CHANGE_CALENDAR_EDITED,
    CHANGE_CALENDAR_ASSIGNED,
    CHANGE_CONSTRAINT,
    CHANGE_DURATION,
    CHANGE_TYPE,
    CHANGE_TASK_DELETED,
    CHANGE_TASK_ADDED,
    CHANGE_LINK_DELETED,
    CHANGE_LINK_ADDED,
    CHANGE_LINK_CHANGED,
    CHANGE_TASK_RENAMED,
    CHANGE_KIND_COUNT,
} change_kind;

/* A kind's name for programs, such as "task_added", and its heading for people, "Tasks added". */
const char *change_kind_name(change_kind kind);
const char *change_kind_heading(change_kind kind);

/* Counts the changes of `kind` from index `first` on. Those of one kind stand together in the
 * list. */
size_t comparison_count_kind(const value *changes, size_t first, change_kind kind);

/* Lists every change as the objects that rules and --json see. Either schedule may be a plain tree.
 * The list lives in `pool`, and points into both documents. */
bool schedules_compare(const reading *old, const reading *new, arena *pool, value *changes,
                       fault *error);

/* Describes the move of the finish as an object: `from`, `to`, `days`, the parts of those days that
 * progress and revision caused, and a `message`. If there is no split, the message says why. */
bool schedules_measure_slip(const reading *old, const reading *new, arena *pool, value *slip,
                            fault *error);

/* Adds the changes and the slip as text for people, with at most `most_listed` changes of each
 * kind. */
void comparison_add_text(buffer *out, const value *changes, const value *slip, size_t most_listed);
