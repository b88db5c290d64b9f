/* One pass over a reply, which finds all that could be taken for its answer. */
#pragma once

#include "base/error.h"
#include "formats/reply_fence.h"
#include "model/errata.h"

/* Where in a reply something stands. Only what stands in the open can be the answer. */
typedef enum {
    STANDS_IN_THE_OPEN,
    STANDS_IN_SENTENCE,
    STANDS_IN_QUOTATION,
    STANDS_IN_COMMENT,
    STANDS_IN_CODE,
    STANDS_AS_FRAGMENT,
} standing;

/* A piece of a reply that could be its answer. */
typedef struct {
    const char *start; /* of its fence, if it has one; NULL if there is no such candidate */
    span contents;
    block_kind kind;
    standing stands;
    bool is_fenced;
} candidate;

/* How sure it is that a candidate is data. Prose has lists too, as in "Critical path: [...]" and
 * "Source: [1]". Such a lesser list competes only with an answer that is a list of the same
 * sort. */
typedef enum { RANK_SURE, RANK_LIST, RANK_NUMBERS, RANK_COUNT } candidate_rank;

/* The tables of a reply. One is the answer only if the reply has no other. */
typedef struct {
    candidate first, second; /* with more than two, `second` is the last */
    const char *stray_row;   /* a line that looks like a row, and is in no table */
    const char *unclear_tag; /* one after a table, which may or may not close reasoning */
} reply_tables;

/* What a scan found. Two candidates of each rank are enough to refuse a reply. */
typedef struct {
    candidate first[RANK_COUNT], second[RANK_COUNT];
    reply_tables tables;
    bool has_reasoning;
} reply_candidates;

/* Finds the candidates. Fails if the reply is cut off, or if it is unclear where its reasoning
 * ends. */
bool reply_scan(span text, errata_set *met, reply_candidates *found, fault *error);
