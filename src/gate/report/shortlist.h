/* The worst so many findings, for a service that takes no more. They are offered in any order, and
 * the chosen ones keep that order. Memory holds only those that may yet be chosen. */
#pragma once

#include "gate/report/grade.h"

/* Starts zeroed, but for `room`. */
typedef struct {
    size_t room;
    size_t offered[GRADE_COUNT];
    buffer entries; /* the grade and the length of each text */
    buffer texts;
} shortlist;

/* shortlist_offer() counts a finding, and returns true if it may yet be chosen. The caller then
 * adds its text to `texts`, and calls shortlist_keep() with the length that `texts` had before. */
bool shortlist_offer(shortlist *list, grade level);
void shortlist_keep(shortlist *list, grade level, size_t start);

/* How many are not chosen: of one grade, and in all. */
size_t shortlist_left_out(const shortlist *list, grade level);
size_t shortlist_all_left_out(const shortlist *list);

/* A place among the texts that were kept. A zeroed one is before the first. */
typedef struct {
    span text;
    bool is_chosen;
    size_t index, offset, passed[GRADE_COUNT];
} shortlist_cursor;

/* Moves to the next text. Returns false after the last. */
bool shortlist_next(const shortlist *list, shortlist_cursor *at);

/* Returns false if memory ran out at any time. */
bool shortlist_free(shortlist *list);
