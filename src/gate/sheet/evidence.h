/* What the cells of a sheet seem to hold, before the file's decimal mark and order of day and month
 * are settled. It serves to find columns and totals, and its numbers never reach a document. */
#pragma once

#include "gate/sheet/mapping.h"
#include "gate/sheet/workbook.h"

/* What is needed to look at cells. It starts zeroed, and ends with evidence_free() or
 * evidence_finish(). Running out of memory makes `scratch` fail. */
typedef struct {
    buffer scratch;
    stated_reading numbers; /* the reading to try first */
} evidence;

/* Sets `numbers` from these rows, unless the mapping states it. */
void evidence_choose_reading(evidence *seen, const table_mapping *mapping, const sheet_row *rows,
                             const sheet_row *end);

void evidence_free(evidence *seen);

/* Frees it too, and returns false if memory ran out, in which case its answers may be wrong. */
bool evidence_finish(evidence *seen);

/* These say what a cell seems to hold. Each takes NULL for a blank cell. A lone dash is no number
 * here. */
bool evidence_number(evidence *seen, const cell *in, double *number);
bool evidence_is_number(evidence *seen, const cell *in);
bool evidence_is_date(evidence *seen, const cell *in);
bool evidence_is_figure(evidence *seen, const cell *in); /* either of those */
bool evidence_is_words(evidence *seen, const cell *in);

/* Whether two amounts are the same to the cent. */
bool amounts_are_same(double a, double b);

/* Counts of the cells of one column, in the first rows under a header. */
typedef struct {
    size_t filled; /* those that are no error, dash, placeholder or label of a total */
    size_t numbers, dates, words, distinct;
    size_t phrases; /* of several words, and longer than a rating such as "Very high" */
} column_sample;

column_sample evidence_sample(evidence *seen, const sheet_row *body, const sheet_row *end,
                              size_t column);

/* Whether most of the sample is of this type. Any sample is text. */
bool sample_is_of_type(column_sample sample, column_type type);

/* In how many of the first rows the third column is the product of the others. It is 0 unless that
 * holds of at least half the rows that have all three, and of one in which no factor is 1. */
size_t evidence_of_product(evidence *seen, const sheet_row *body, const sheet_row *end,
                           const size_t columns[3]);
