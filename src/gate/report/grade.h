/* What a finding means for the verdict, and what its rule is about. */
#pragma once

#include "gate/report/report.h"

/* A finding's result, severity and status in one, from the worst. The first two block a pass. */
typedef enum {
    GRADE_ERROR,
    GRADE_FAIL,
    GRADE_WARN,
    GRADE_NOT_ASSESSED,
    GRADE_WAIVED,
    GRADE_NOTE,
    GRADE_PASS,
    GRADE_COUNT,
} grade;

/* "fail", "warning", "not assessed" and so on. */
const char *grade_name(grade level);

/* Returns a finding's grade. Under a strict gate, or with NULL for `rules`, a warning is a
 * failure. */
grade grade_of(const finding *item, const policy *rules);

/* Stands for the rule of an error that no rule met, such as a syntax error. */
#define UNJUDGED_ID "vetbox-error"

static inline span rule_id_of(const finding *item)
{
    return item->rule_id.length ? item->rule_id : SPAN(UNJUDGED_ID);
}

/* A rule's description, or else what it tests. */
static inline span rule_description(const policy_rule *rule)
{
    return rule->description.length ? rule->description : rule->when_ok;
}

/* The description for an id that is not one of the policy's rules, such as an auditor's. It is
 * empty if nothing is known of the id. `rules` may be NULL. */
span other_rule_description(span id, const policy *rules);

/* The description of a reader's note that states no rule. */
#define READING_DESCRIPTION "How the file was read"
