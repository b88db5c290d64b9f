#include "gate/schedule/detail_keys.h"

#define KEY(literal) {literal, sizeof(literal) - 1}

static const span spellings[KEY_COUNT] = {
    [KEY_PROJECT] = KEY("project"),
    [KEY_CALENDAR] = KEY("calendar"),
    [KEY_STATUS] = KEY("status"),
    [KEY_ACTUAL_START] = KEY("actual_start"),
    [KEY_ACTUAL_END] = KEY("actual_end"),
    [KEY_BASELINE_START] = KEY("baseline_start"),
    [KEY_BASELINE_END] = KEY("baseline_end"),
    [KEY_DURATION_DAYS] = KEY("duration_days"),
    [KEY_REMAINING_HOURS] = KEY("remaining_hours"),
    [KEY_TOTAL_FLOAT_DAYS] = KEY("total_float_days"),
    [KEY_CONSTRAINT] = KEY("constraint"),
    [KEY_CONSTRAINT_DATE] = KEY("constraint_date"),
    [KEY_SECOND_CONSTRAINT] = KEY("second_constraint"),
    [KEY_SECOND_CONSTRAINT_DATE] = KEY("second_constraint_date"),
    [KEY_UNSCHEDULED] = KEY("unscheduled"),
    [KEY_INACTIVE] = KEY("inactive"),
    [KEY_MANUAL] = KEY("manual"),
    [KEY_RESOURCE_DEPENDENT] = KEY("resource_dependent"),
    [KEY_OVERRIDES_LOGIC] = KEY("overrides_logic"),
};

void detail_finder_turn_to(detail_finder *finder, const value *node)
{
    const value *keys =
        node->kind == VALUE_OBJECT && value_length(node) ? value_key_at(node, 0) : NULL;
    finder->node = node;
    if (keys == finder->keys)
        return;
    finder->keys = keys;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        const value *member = value_get(node, spellings[key]);
        finder->positions[key] = member ? (uint32_t)(member - value_member_at(node, 0)) + 1 : 0;
    }
}
