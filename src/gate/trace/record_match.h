/* Compares a recorded record with a recomputed one, member by member, to say how they differ. The
 * comparer comes here only when their bytes differ. */
#pragma once

#include "base/text.h"
#include "gate/trace/reader.h"

typedef struct {
    trace_reader *in;    /* it stands at the recorded one */
    divergences *found;  /* may be NULL */
    bool allows_wording; /* the message may be any text */
} record_check;

/* Reads a body as record.h spells one. The result lives in `pool` and points into `body`. */
bool record_parse_body(trace_reader *in, buffer *body, arena *pool, value *ours);

/* Whether the current record matches `ours`. If not, this reports the first member that differs. */
bool record_matches(record_check check, const value *ours);

/* Whether it is a verdict, or the result of one output of a run. `record` may be NULL. */
bool record_is_closing(const value *record);

/* Names a record for a message. Give it only a recomputed one, since a recorded one may be
 * forged. */
shown record_title(const value *record);

/* Orders two records: negative if the recorded one belongs before ours, and positive if after.
 * Telling a dropped or added record from a changed one keeps a single fault from being reported on
 * every later line. */
int record_compare_places(const value *recorded, const value *ours);
