/* Findings by rule. All are counted, and the first of each grade are kept. */
#pragma once

#include "base/hash_map.h"
#include "gate/report/grade.h"
#include "gate/report/source.h"

/* Its texts live in the tally's pool. */
typedef struct kept_finding {
    struct kept_finding *next;
    span path, message, place;
    span file; /* empty if it is the document */
    position at;
    changed_line changed;
    size_t offset; /* of the value to change, if there is one */
    source_line line;
    span row_name, row_fields; /* HTML, once its row is found */
} kept_finding;

typedef struct rule_group {
    struct rule_group *next;
    size_t index;
    span id, description;
    const policy_rule *rule; /* NULL unless the policy gives it */
    size_t counts[GRADE_COUNT];
    kept_finding *first[GRADE_COUNT], *last[GRADE_COUNT];
} rule_group;

/* Starts zeroed. The groups are the policy's rules in their order, and then other ids as met. */
typedef struct {
    const policy *rules;
    rule_group *first, *last;
    size_t counts[GRADE_COUNT];
    bool was_evaluated; /* for the format to set, once the rules have run */
    hash_map by_id;
    arena pool;
    bool failed; /* memory ran out */
} rule_tally;

/* Forgets what the tally held. */
void tally_start(rule_tally *tally, const policy *rules);
void tally_free(rule_tally *tally);

/* NULL when memory runs out. */
rule_group *tally_group(rule_tally *tally, span id);

/* Returns the copy, or NULL if the finding is only counted. */
kept_finding *tally_take(rule_tally *tally, const finding *item);

span tally_copy(rule_tally *tally, span text);

/* GRADE_COUNT if it has no findings. */
grade group_grade(const rule_group *group);
size_t group_total(const rule_group *group);

static inline size_t group_left_out(const rule_group *group, grade level)
{
    return group->counts[level] > LIMIT_KEPT_FINDINGS ? group->counts[level] - LIMIT_KEPT_FINDINGS
                                                      : 0;
}
