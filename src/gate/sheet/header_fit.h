/* How the cells of one row, or of two, fit a mapping's columns when headings are read by their
 * words. Each column goes to the field that has the best claim to it, and a field with two claims
 * that are as good is left in doubt. */
#pragma once

#include "gate/sheet/evidence.h"
#include "gate/sheet/heading_words.h"
#include "gate/sheet/headings.h"

/* How good a field's claim to a column is, from the best to the worst. Those from CLAIM_SAME_WORDS
 * to CLAIM_WITH_MORE are the words_fit of the heading. */
typedef enum {
    CLAIM_GIVEN, /* the column is given by its number */
    CLAIM_EXACT,
    CLAIM_SAME_WORDS,
    CLAIM_WITH_NEUTRAL,
    CLAIM_WITH_MORE,
    CLAIM_HIDDEN,    /* the heading is exact, but out of sight */
    CLAIM_MISFILLED, /* the heading is exact, but the cells are of another type */
    CLAIM_BY_CELLS,  /* no heading fits, and it was chosen for what it holds */
    CLAIM_DOUBTFUL,  /* the words are there, but it seems to be another thing; it is never taken */
    CLAIM_NONE,
} claim_strength;

/* The column that one field has been given. */
typedef struct {
    size_t column; /* or NO_COLUMN */
    size_t rival;  /* another that fits as well, or NO_COLUMN */
    size_t unread; /* one that looks as if it mattered, or NO_COLUMN */
    claim_strength strength;
} field_place;

/* How one row, or two, would do as the header. */
typedef struct {
    const sheet_row *row;
    bool has_two_rows;
    bool is_complete;    /* it has every column that must be there, though some may be in doubt */
    bool is_plain;       /* and each of those has a heading that the mapping names */
    bool is_in_doubt;    /* some field has a rival column */
    bool lacks_ids;      /* no heading that the mapping names gives the rows an id */
    size_t placed;       /* how many fields got a column by its heading */
    field_place *places; /* for each rule */
} header_fit;

/* What fitting rows to one mapping needs. Begin with header_fitter_start(), and end with
 * header_fitter_free(), after which `lacks_memory` is final. */
typedef struct {
    const table_mapping *mapping;
    heading_index index;
    heading_words **names; /* for each rule; they are made when they are first needed */
    evidence seen;
    buffer claims; /* those of the row in hand; see header_claims.h */
    arena *pool;
    bool lacks_memory;
} header_fitter;

bool header_fitter_start(header_fitter *fitter, const table_mapping *mapping, arena *pool);
void header_fitter_free(header_fitter *fitter);

/* Gives `fit` its `places`. Returns false when memory runs out. */
bool header_fit_start(header_fitter *fitter, header_fit *fit);

/* Fits a row as the header, and fills in `fit`. With `has_two_rows` the row after it is part of the
 * header too, and must exist. */
void header_fit_row(header_fitter *fitter, const sheet_row *row, bool has_two_rows,
                    header_fit *fit);

/* Whether `text` could head this rule's column. */
bool header_fitter_knows(header_fitter *fitter, size_t rule, span text);

/* The first row under the header. */
static inline const sheet_row *header_fit_body(const header_fit *fit)
{
    return fit->row + 1 + fit->has_two_rows;
}

/* The lower heading of a column, or else the upper. It may be NULL. */
const cell *header_fit_heading(const header_fit *fit, size_t column);

/* Whether some field has been given this column. */
bool header_fit_takes(const header_fit *fit, size_t rule_count, size_t column);

/* The free column that names the rows best, among the first of the sheet, or NO_COLUMN. */
size_t header_fit_find_words(header_fitter *fitter, const header_fit *fit);
