/* The link rule, which judges links that have a type and a lag. */
#pragma once

#include "gate/schedule/schedule.h"
#include "gate/schedule/unjudged.h"
#include "model/auditor.h"

/* The link rule's state for one document. The caller sets `context`, `model` and the two flags, and
 * leaves the rest zeroed. */
typedef struct {
    audit *context;
    const schedule *model;
    bool allows_excuses;
    bool skips_past_sequence;         /* finished work is not reported as out of sequence */
    size_t unjudged[UNJUDGED_CAUSES]; /* how many links each cause kept from being judged */
    const value *first_unjudged;
} link_audit;

/* The rule for a finding behind which a broken link could hide. It warns, or fails if the policy
 * allows no excuses. */
static inline audit_rule excusable_rule(int number, bool allows_excuses)
{
    return (audit_rule){number, allows_excuses ? SEVERITY_WARN : SEVERITY_FAIL};
}

/* Judges a typed link of the task `to`, which is at `place`. If the link has a predecessor, the
 * model must have its details. If it has none, it must be external. */
void link_audit_judge(link_audit *links, audit_place place, const schedule_task *to,
                      const schedule_link *link);

/* Counts a plain link as not judged if there is reason to, though its dates show no fault. */
void link_audit_doubt_plain(link_audit *links, const schedule_task *from, const schedule_task *to,
                            const schedule_link *link);

/* Reports how many links were not judged, and why. */
void link_audit_finish(link_audit *links);
