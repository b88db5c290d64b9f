/* Two updates with their tasks paired by id, and the changes that have been found so far. */
#pragma once

#include "formats/builder.h"
#include "gate/compare/comparison.h"
#include "gate/schedule/task_index.h"

typedef struct {
    schedule *model;
    task_index by_id;
    bool is_export; /* only then have its tasks records, and its projects options */
} update;

typedef struct {
    update old, new;
    tree_builder out; /* its `failed` is set whenever memory runs out */
    arena scratch;
    buffer work;
    buffer found[CHANGE_KIND_COUNT]; /* the finished changes of each kind, as values */
    buffer words;                    /* the message of the change that is being recorded */
    hash_map partners; /* from each calendar's address to its partner in the other update */
} pairing;

/* pairing_start() opens both updates, and refuses what cannot be compared. Whatever it returns, end
 * with pairing_finish(), which returns `ok` unless memory ran out. */
bool pairing_start(pairing *in, const reading *old, const reading *new, arena *pool, fault *error);
bool pairing_finish(pairing *in, bool ok, fault *error);

/* The same task in both. One of them is NULL if it was added or deleted. */
typedef struct {
    const schedule_task *old, *new;
} task_pair;

typedef struct {
    change_kind kind;
    const schedule_task *task; /* NULL for a calendar or an option, which `subject` names */
    span subject;
    const value *predecessor; /* the predecessor's id, for a link */
    const char *field;        /* which field changed, where the kind covers several */
    value from, to;
} change;

/* Adds a change to those found. Its message is the task's name and then the pairing's `words`,
 * which this clears. */
void pairing_record(pairing *in, change found);

/* Adds to the words a task's id and, where that helps, its name. */
void pairing_add_task(pairing *in, const update *side, const schedule_task *task);

/* A date, a number, a keyword or null as people read it: "8 Mar 2027", "in progress" or "none". */
shown pairing_show(const value *node);

/* Adds "from X to Y", for such values. */
void pairing_add_move(pairing *in, const value *from, const value *to);

/* Whether two values differ. Running out of memory fails the pairing. */
bool pairing_values_differ(pairing *in, const value *a, const value *b);

/* A date as the document spells it, or null. */
value pairing_date(pairing *in, const schedule_task *task, const char *key);

/* Each of these records one sort of change. compare_task() and compare_links() also take a task
 * that is in only one update. */
void compare_task(pairing *in, task_pair pair);
void compare_progress(pairing *in, task_pair pair);
void compare_links(pairing *in, task_pair pair);
void compare_options(pairing *in);

/* calendars_pair() pairs the calendars, and records those that were edited. After that,
 * compare_calendar_assigned() records a task that is on another calendar than before. */
void calendars_pair(pairing *in);
void compare_calendar_assigned(pairing *in, task_pair pair);

/* Whether two lengths are both given and differ by half a minute or more. A tree rounds its
 * lengths, so the same length may come back a few seconds off. */
static inline bool lengths_differ(int64_t a, int64_t b)
{
    return a != SCHEDULE_BLANK && b != SCHEDULE_BLANK && (a - b >= 30 || b - a >= 30);
}

static inline bool dates_differ(schedule_date a, schedule_date b)
{
    return a.packed != b.packed;
}
