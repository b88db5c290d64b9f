/* What a finding means for the verdict, and what its rule is about. */
#pragma once

#include "gate/report/report.h"

/* Worst first. The first two block. */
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

/* `rules` may be NULL, here and below. */
grade grade_of(const finding *item, const policy *rules);

/* Stands for the rule of an error that no rule met, such as a syntax error. */
#define UNJUDGED_ID "vetbox-error"

static inline span rule_id_of(const finding *item)
{
    return item->rule_id.length ? item->rule_id : SPAN(UNJUDGED_ID);
}

/* The author's words, or else what the rule tests. */
static inline span rule_description(const policy_rule *rule)
{
    return rule->description.length ? rule->description : rule->when_ok;
}

/* For an id that is not one of the policy's rules. Empty if nothing is known of it. */
span other_rule_description(span id, const policy *rules);

/* What a format keeps from one document to the next. It starts zeroed, and report_finish() frees
 * it. NULL, with the output marked as failed, if memory ran out. */
void *export_state(report *self, size_t size);

/* The description of a reader's note that states no rule. */
#define READING_DESCRIPTION "How the file was read"
