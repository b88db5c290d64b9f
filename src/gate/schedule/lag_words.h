/* A link's lag in words. An export's file counts it in hours, but its program shows days. */
#pragma once

#include "gate/expr/functions.h"
#include "gate/schedule/schedule.h"

/* A lag, and the unit in which people know it. */
typedef struct {
    int64_t seconds;
    int64_t day_seconds; /* 0 if it is to be told in hours */
    const char *kind;    /* "working ", "elapsed " or "" */
} worded_lag;

/* Chooses the unit for a link's lag. An export's lag is in the days of the calendar that measures
 * it, unless it is under one day. Any other keeps the unit that it was written in. */
worded_lag lag_of_link(const schedule *model, const schedule_task *to, const schedule_link *link);

/* Adds " with a lag of 3 working days" or " with a lead of 4 hours"; or nothing if it is zero. */
void lag_add_clause(buffer *out, worded_lag lag);

/* show_lag(link), for a policy's messages. */
bool call_show_lag(expr_run *run, const expr *node, const datum *given, datum *out);
