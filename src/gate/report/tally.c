#include "gate/report/tally.h"

#include "gate/report/measure.h"

span tally_copy(rule_tally *tally, span text)
{
    const char *copy = text.length ? arena_string(&tally->pool, text) : "";
    tally->failed |= !copy;
    return copy ? (span){copy, text.length} : SPAN("");
}

static rule_group *find_or_add(rule_tally *tally, span id, const policy_rule *rule)
{
    const void **slot = tally->failed ? NULL : hash_map_slot(&tally->by_id, id);
    if (slot && *slot)
        return (rule_group *)*slot;
    rule_group *group = slot ? arena_zeroed(&tally->pool, 1, sizeof *group) : NULL;
    tally->failed |= !group;
    if (!group)
        return NULL;
    *slot = group;
    *group = (rule_group){
        .index = tally->last ? tally->last->index + 1 : 0,
        .id = tally_copy(tally, id),
        .description = rule ? rule_description(rule) : other_rule_description(id, tally->rules),
        .rule = rule,
    };
    *(tally->last ? &tally->last->next : &tally->first) = group;
    return tally->last = group;
}

rule_group *tally_group(rule_tally *tally, span id)
{
    return find_or_add(tally, id, NULL);
}

void tally_free(rule_tally *tally)
{
    arena_free(&tally->pool);
}

void tally_start(rule_tally *tally, const policy *rules)
{
    tally_free(tally);
    size_t count = rules ? rules->rule_count : 0;
    *tally = (rule_tally){.rules = rules};
    tally->failed = !hash_map_init(&tally->by_id, &tally->pool, count);
    for (size_t i = 0; i < count; i++)
        find_or_add(tally, rules->rules[i].id, &rules->rules[i]);
}

/* Whether there is room for one more, when `kept` have been kept already. */
static bool take_room(size_t kept, size_t most, size_t *spare)
{
    if (kept < LIMIT_KEPT_FINDINGS)
        return true;
    bool fits = kept < most && *spare;
    *spare -= fits;
    return fits;
}

static void keep_offenders(rule_tally *tally, rule_group *group, offender_list all,
                           kept_finding *kept)
{
    size_t count = 0;
    for (; count < all.count && take_room(group->kept_offender_count, LIMIT_PAGE_OFFENDERS_OF_RULE,
                                          &tally->spare_offenders);
         count++)
        group->kept_offender_count++;
    kept->offenders = count ? arena_zeroed(&tally->pool, count, sizeof *kept->offenders) : NULL;
    tally->failed |= count && !kept->offenders;
    kept->offender_count = all.count;
    kept->kept_offender_count = kept->offenders ? count : 0;
    for (size_t i = 0; i < kept->kept_offender_count; i++)
        kept->offenders[i] = (kept_offender){
            .id = tally_copy(tally, all.each[i].id),
            .name = tally_copy(tally, all.each[i].name),
            .value = tally_copy(tally, all.each[i].value),
            .place = tally_copy(tally, all.each[i].place),
            .line = all.each[i].at.line,
        };
}

static const finding_measure *keep_measure(rule_tally *tally, const finding_measure *measure)
{
    finding_measure *copy = measure ? arena_alloc(&tally->pool, sizeof *copy) : NULL;
    tally->failed |= measure && !copy;
    if (copy) {
        *copy = *measure;
        copy->group = tally_copy(tally, measure->group);
    }
    return copy;
}

/* Keeps the group's worst measure. One that misses its limit is worse than any that meets it. */
static void weigh_measure(rule_tally *tally, rule_group *group, const finding *item)
{
    const finding_measure *measure = item->measure;
    bool misses = item->result != OUTCOME_OK;
    bool is_further = measure_is_worse(measure, &group->worst);
    if (!group->measured || (misses == (group->missed > 0) ? is_further : misses)) {
        group->worst = *measure;
        group->worst.group = tally_copy(tally, measure->group);
    }
    group->measured++;
    group->missed += misses;
}

static kept_finding *keep(rule_tally *tally, const finding *item)
{
    kept_finding *kept = arena_alloc(&tally->pool, sizeof *kept);
    tally->failed |= !kept;
    if (!kept)
        return NULL;
    bool is_elsewhere = item->source && item->source->role != ROLE_DOCUMENT;
    *kept = (kept_finding){
        .path = tally_copy(tally, item->path),
        .message = tally_copy(tally, item->message),
        .place = tally_copy(tally, item->place),
        .file = tally_copy(tally, span_of(is_elsewhere ? input_label(item->source) : "")),
        .at = item->at,
        .changed = item->changed,
        .offset = item->culprit ? item->culprit->offset : 0,
        .line = source_line_of(item),
        .measure = keep_measure(tally, item->measure),
    };
    kept->line.text = tally_copy(tally, kept->line.text);
    kept->changed.file = tally_copy(tally, kept->changed.file);
    return kept;
}

kept_finding *tally_take(rule_tally *tally, const finding *item)
{
    grade level = grade_of(item, tally->rules);
    rule_group *group = tally_group(tally, rule_id_of(item));
    tally->counts[level]++;
    if (!group)
        return NULL;
    group->counts[level]++;
    group->unassessed += item->status == STATUS_NOT_ASSESSED;
    group->offender_counts[level] += item->offenders.count;
    if (item->measure)
        weigh_measure(tally, group, item);
    size_t count = group->kept_counts[level];
    bool fits = level == GRADE_PASS
                    ? count == 0
                    : take_room(count, LIMIT_PAGE_FINDINGS_OF_RULE, &tally->spare_findings);
    kept_finding *kept = fits ? keep(tally, item) : NULL;
    if (kept) {
        group->kept_counts[level]++;
        keep_offenders(tally, group, item->offenders, kept);
        *(group->last[level] ? &group->last[level]->next : &group->first[level]) = kept;
        group->last[level] = kept;
    }
    return kept;
}

grade group_grade(const rule_group *group)
{
    grade level = GRADE_ERROR;
    while (level < GRADE_COUNT && !group->counts[level])
        level++;
    return level;
}

size_t group_total(const rule_group *group)
{
    size_t total = 0;
    for (size_t i = 0; i < GRADE_COUNT; i++)
        total += group->counts[i];
    return total;
}
