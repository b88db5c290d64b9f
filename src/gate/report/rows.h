/* Which task, line or other item of a list each finding is about. People know a row by its name,
 * and `$.tasks[37]` means nothing to them. */
#pragma once

#include "gate/report/tally.h"

typedef struct row_mark {
    struct row_mark *next;
    grade level;
    span rule_id;
    const value *link; /* if the finding is about one of the task's links */
} row_mark;

/* Starts zeroed, and holds for one tree. */
typedef struct {
    hash_map notes_by_value, marks_by_row;
    arena pool;
    bool is_started, failed;
} row_index;

/* `kept` may be NULL. */
void rows_note(row_index *rows, rule_tally *tally, const finding *item, kept_finding *kept);

/* Finds the rows of all that was noted, and describes them in the kept findings. */
void rows_settle(row_index *rows, rule_tally *tally, const value *root);

/* The failures and warnings of a row, or NULL. */
const row_mark *rows_marks(const row_index *rows, const value *row);

/* GRADE_PASS if it has none. */
grade rows_grade(const row_index *rows, const value *row);

/* Adds its id and its name, as HTML. */
void rows_add_name(buffer *out, const value *row);

void rows_clear(row_index *rows);
