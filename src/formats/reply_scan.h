/* One pass over a reply, which finds all that could be taken for its answer. */
#pragma once

#include "base/error.h"
#include "formats/reply_fence.h"
#include "model/errata.h"

/* Only what stands in the open can be the answer. */
typedef enum {
    STANDS_IN_THE_OPEN,
    STANDS_IN_SENTENCE,
    STANDS_IN_QUOTATION,
    STANDS_IN_COMMENT,
    STANDS_IN_CODE,
    STANDS_AS_FRAGMENT,
} standing;

typedef struct {
    const char *start; /* of its fence, if it has one; NULL if there is no such candidate */
    span contents;
    block_kind kind;
    standing stands;
    bool is_fenced;
} candidate;

/* Prose has lists too, as in "Critical path: [...]" and "Source: [1]". Such a one competes only
 * with an answer that is a list of the same sort. */
typedef enum { RANK_SURE, RANK_LIST, RANK_NUMBERS, RANK_COUNT } candidate_rank;

/* A table is the answer only of a reply that has no other. */
typedef struct {
    candidate first, second; /* the second stands for the last of any number more */
    const char *stray_row;   /* a line that looks like a row, and is in no table */
    const char *unclear_tag; /* one after a table, which may or may not close reasoning */
} reply_tables;

typedef struct {
    candidate first[RANK_COUNT], second[RANK_COUNT];
    reply_tables tables;
    bool has_reasoning;
} reply_candidates;

/* Fails if the reply is cut off, or if it is unclear where its reasoning ends. */
bool reply_scan(span text, errata_set *met, reply_candidates *found, fault *error);
