/* This folder compares two updates of a schedule: it lists what was changed, and splits the move of
 * the finish into what progress caused and what the changes did. Start with this file.
 *
 * pairing.h pairs the tasks. The files named *_changes.c each look at one side of them, and
 * half_step.c makes the split. */
#pragma once

#include "gate/engine/computed.h"

/* In the order in which they are listed, which puts what is hardest to excuse first. */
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

/* "task_added" for programs, and "Tasks added" for people. */
const char *change_kind_name(change_kind kind);
const char *change_kind_heading(change_kind kind);

/* The changes of one kind stand together in a list. This counts those from index `first` on. */
size_t comparison_count_kind(const value *changes, size_t first, change_kind kind);

/* Lists every change as the objects that rules and --json see. Either schedule may be a plain tree.
 * The list lives in `pool`, and points into both documents. */
bool schedules_compare(const reading *old, const reading *new, arena *pool, value *changes,
                       fault *error);

/* The move of the finish, as an object with `from`, `to`, `days`, the two parts of those or why
 * there are none, and all that in words. */
bool schedules_measure_slip(const reading *old, const reading *new, arena *pool, value *slip,
                            fault *error);

/* Both for people. It lists at most `most_listed` changes of each kind. */
void comparison_add_text(buffer *out, const value *changes, const value *slip, size_t most_listed);
