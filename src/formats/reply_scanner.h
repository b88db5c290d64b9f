/* What reply_scan.c, reply_prose.c and reply_table.c share. */
#pragma once

#include "formats/reply_scan.h"

/* What stands on a line before some place, apart from markup. */
typedef enum { LEAD_NOTHING, LEAD_LABEL, LEAD_WORDS } line_lead;

/* A scan of the whole reply, or of the inside of a comment or of a block of code. In those two,
 * tags and fences are mere text, so scans go only one deep. */
typedef struct {
    span whole, rest;
    standing region;
    reply_candidates *found;
    errata_set *met;
    fault *error;
    const char *prose_until;  /* no list starts before this, which saves a second look */
    const char *string_until; /* a tag before this is inside a string */

    span line;
    line_lead lead;
    bool is_quoted;       /* the line starts with > */
    candidate *table;     /* the table that began last */
    const char *next_row; /* where its next row would start */
} scan;

static inline span scan_rest_of_line(const scan *in)
{
    return span_between(in->rest.bytes, in->line.bytes + in->line.length);
}

/* Where something that is found now stands. */
static inline standing scan_standing(const scan *in)
{
    return in->region || !in->is_quoted ? in->region : STANDS_IN_QUOTATION;
}

/* Keeps a candidate if it is the first or the second of its rank. */
static inline void scan_add(scan *in, candidate_rank rank, candidate added)
{
    candidate *place = in->found->first[rank].start ? in->found->second : in->found->first;
    if (!place[rank].start)
        place[rank] = added;
}

/* reply_prose.c: takes some JSON, some inline code, or else one byte. */
void scan_prose(scan *in);

/* reply_table.c: notes whether the line that has just been started begins or goes on with a table.
 */
void scan_table_line(scan *in);
