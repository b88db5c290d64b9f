/* Finding the row of a sheet whose cells are the headings that a mapping names. */
#pragma once

#include "gate/sheet/headings.h"

/* The ranks of headings that are out of sight start here, after all that a person sees. */
#define FIRST_CONCEALED_RANK (SIZE_MAX / 4 * 3)

/* The column whose heading matches one rule best. A lower rank is better. */
typedef struct {
    size_t column, rank;
    const cell *rival; /* another that matches as well */
} column_match;

/* A search for exact headings. header_choice.h has the search that reads their words. */
typedef struct {
    column_rules rules;
    heading_index index;
    column_match *matches; /* of the row that was last matched */
    bool needs_header; /* false if no column is mapped, or those that must be there have numbers */
    bool has_met_concealed; /* a heading out of sight has matched */
} header_search;

/* How well a row does as the header. */
typedef struct {
    const sheet_row *row;
    bool is_complete;
    size_t matched;
} header_candidate;

bool header_search_start(header_search *search, column_rules rules, arena *pool, fault *error);

/* Matches the cells of one row with the rules, and leaves the columns in the search's `matches`. */
header_candidate header_match_row(header_search *search, const sheet_row *row);

/* Whether `next` does better as the header than `best`, which may be zeroed. */
bool header_comes_closer(header_candidate next, header_candidate best);

/* The first row that is complete, or else the one that comes closest. */
header_candidate header_search_sheet(header_search *search, const sheet *in);
