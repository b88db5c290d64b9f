/* Groups findings by rule. All are counted, and the first of each grade are kept as copies. */
#pragma once

#include "base/hash_map.h"
#include "gate/report/grade.h"
#include "gate/report/source.h"

/* A task, a line or another item of a list that a page may draw, and then link to. */
typedef struct {
    size_t number; /* of its anchor */
    bool is_drawn;
} page_row;

/* A copy of an offender. Its texts live in the tally's pool, as do those of a kept finding. */
typedef struct {
    span id, name, value, place;
    uint32_t line;
    const page_row *row; /* NULL until its row is found */
} kept_offender;

typedef struct kept_finding {
    struct kept_finding *next;
    span path, message, place;
    span for_author; /* an error as it was, if `message` leaves out the code that it quotes */
    span file;       /* empty if it is the document */
    position at;
    changed_line changed;
    size_t offset; /* of the value to change, if there is one */
    source_line line;
    const finding_measure *measure; /* may be NULL */
    kept_offender *offenders;
    size_t offender_count, kept_offender_count;

    /* These are set once its row is found. */
    const page_row *row;
    span row_name, row_fields; /* HTML */
    size_t naming_length;      /* of the start of `message`, if that only names the row again */
    bool is_about_whole_row;   /* of a sheet, so `place` is only the first of its cells */
} kept_finding;

/* The findings that have one rule id. */
typedef struct rule_group {
    struct rule_group *next;
    size_t index;
    span id, description;
    const policy_rule *rule; /* NULL unless the policy gives it */
    size_t counts[GRADE_COUNT], kept_counts[GRADE_COUNT];
    kept_finding *first[GRADE_COUNT], *last[GRADE_COUNT];
    size_t unassessed; /* whatever their grade, which under a strict gate is a failure */
    size_t offender_counts[GRADE_COUNT], kept_offender_count;

    /* Of the findings that have a measure, such as one for each project. */
    size_t measured, missed;
    finding_measure worst;
} rule_group;

/* The findings of one document. The groups are the policy's rules in their order, and then other
 * ids as they were met. It starts zeroed. */
typedef struct {
    const policy *rules;
    rule_group *first, *last;
    size_t counts[GRADE_COUNT];
    bool was_evaluated; /* for the format to set, once the rules have run */

    /* Each rule keeps its first LIMIT_KEPT_FINDINGS findings and offenders. A format may set these
     * to how many more all the rules may keep between them. */
    size_t spare_findings, spare_offenders;

    hash_map by_id;
    arena pool;
    bool failed; /* memory ran out */
} rule_tally;

/* Forgets what the tally held. */
void tally_start(rule_tally *tally, const policy *rules);
void tally_free(rule_tally *tally);

/* Finds or adds the group for an id. Returns NULL when memory runs out. */
rule_group *tally_group(rule_tally *tally, span id);

/* Counts a finding. Returns its copy, or NULL if there is no room to keep one. */
kept_finding *tally_take(rule_tally *tally, const finding *item);

span tally_copy(rule_tally *tally, span text);

/* The worst grade in a group, or GRADE_COUNT if it has no findings. */
grade group_grade(const rule_group *group);
size_t group_total(const rule_group *group);

static inline size_t group_left_out(const rule_group *group, grade level)
{
    return group->counts[level] - group->kept_counts[level];
}
