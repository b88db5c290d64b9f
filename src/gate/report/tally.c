#include "gate/report/tally.h"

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
    if (!group || group->counts[level]++ >= (level == GRADE_PASS ? 1 : LIMIT_KEPT_FINDINGS))
        return NULL;
    kept_finding *kept = keep(tally, item);
    if (kept) {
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
