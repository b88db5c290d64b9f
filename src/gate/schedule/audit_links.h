/* The link rule, which judges links that have a type and a lag. */
#pragma once

#include "gate/schedule/schedule.h"
#include "model/auditor.h"

typedef enum {
    UNJUDGED_SKIPPED,
    UNJUDGED_EXTERNAL,
    UNJUDGED_UNDATED,
    UNJUDGED_LEAD,
    UNJUDGED_ON_CLOCK,
    UNJUDGED_STARTED,
    UNJUDGED_FUTURE_ACTUAL,
    UNJUDGED_NO_DATA_DATE,
    UNJUDGED_CAUSES,
} unjudged_cause;

/* Set `context`, `model` and `allows_excuses`. The rest starts zeroed. */
typedef struct {
    audit *context;
    const schedule *model;
    bool allows_excuses;
    size_t unjudged[UNJUDGED_CAUSES];
    const value *first_unjudged;
} link_audit;

/* Judges a typed link of the task `to`, which is at `place`. If the link has a predecessor, the
 * model must have its details. If it has none, it must be external. */
void link_audit_judge(link_audit *links, audit_place place, const schedule_task *to,
                      const schedule_link *link);

/* Reports how many links were not judged, and why. */
void link_audit_finish(link_audit *links);
