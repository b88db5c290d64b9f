/* The DCMA 14-point assessment as a table. A policy has one if it has most of the rules DCMA-01 to
 * DCMA-14, as builtin:dcma14 and those that extend it do. */
#pragma once

#include "gate/report/html_findings.h"

enum { DCMA_POINTS = 14 };

/* How many points are met, missed and not assessed. A waived point is still missed. */
typedef struct {
    bool is_present;
    size_t met, missed, unassessed;
} scorecard_counts;

scorecard_counts scorecard_count(const rule_tally *tally);

/* Which point the rule is, from 1; or 0 if it is none. */
int scorecard_point_of(const rule_group *group);
const char *scorecard_point_name(int point);

/* Whether the rule is a share or an index. One that has no figure, as a share of nothing or an
 * index with no divisor, has assessed nothing, whatever its result. */
bool scorecard_is_measured(const rule_group *group);

static inline bool scorecard_has(const rule_group *group)
{
    return scorecard_point_of(group) > 0;
}

void html_add_scorecard(buffer *out, const section_source *source);
