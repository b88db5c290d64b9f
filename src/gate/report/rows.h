/* Which task, line or other item of a list each finding is about. People know a row by its name,
 * and `$.tasks[37]` means nothing to them. */
#pragma once

#include "gate/report/tally.h"
#include "model/reading.h"

/* A mark says that a rule has found something in a row. */
typedef struct row_mark {
    struct row_mark *next;
    grade level;
    const rule_group *group;
    const value *link; /* if the finding is about one of the task's links */
} row_mark;

/* The notes on one tree's findings, and then the rows that they are about. It starts zeroed. */
typedef struct {
    hash_map notes_by_value, notes_by_offset, notes_by_id, by_row;
    size_t count; /* of the rows found, in this tree and in those before it */
    arena pool;
    bool is_started, failed;
} row_index;

/* Notes a finding, whose row is found later. `kept` is its copy in the tally, and may be NULL. */
void rows_note(row_index *rows, rule_tally *tally, const finding *item, kept_finding *kept);

/* Finds the rows of all that was noted, and describes them in the kept findings. */
void rows_settle(row_index *rows, rule_tally *tally, const reading *document);

/* The same for a row that only the baseline has, which offenders name by its id. */
void rows_settle_deleted(row_index *rows, rule_tally *tally, const value *row);

/* Returns a row's marks, or NULL if it has none. */
const row_mark *rows_marks(const row_index *rows, const value *row);

/* Returns the worst grade among those marks, or GRADE_PASS if there are none. */
grade rows_grade(const row_index *rows, const value *row);

/* Adds the attribute `id` to the element that draws the row, if that is the first to draw it and a
 * finding is about it. */
void rows_add_anchor(buffer *out, const row_index *rows, const value *row);

/* Adds a link to where the row is drawn, around `html`; or only `html`, if it is drawn nowhere. */
void rows_add_link(buffer *out, const page_row *row, span html);

/* Says in words which rules have found something in the row, worst first. */
void rows_add_marks(buffer *out, const row_index *rows, const value *row);

void rows_clear(row_index *rows);
