/* The keys under which a task in a tree has its details, and a quick way to find them all. */
#pragma once

#include "model/value.h"

typedef enum {
    KEY_PROJECT,
    KEY_CALENDAR,
    KEY_STATUS,
    KEY_ACTUAL_START,
    KEY_ACTUAL_END,
    KEY_BASELINE_START,
    KEY_BASELINE_END,
    KEY_DURATION_DAYS,
    KEY_REMAINING_HOURS,
    KEY_TOTAL_FLOAT_DAYS,
    KEY_CONSTRAINT,
    KEY_CONSTRAINT_DATE,
    KEY_SECOND_CONSTRAINT,
    KEY_SECOND_CONSTRAINT_DATE,
    KEY_UNSCHEDULED,
    KEY_INACTIVE,
    KEY_MANUAL,
    KEY_RESOURCE_DEPENDENT,
    KEY_OVERRIDES_LOGIC,
    KEY_COUNT,
} detail_key;

/* Where an object has each key. Most tasks share their list of keys with the one before, so this is
 * worked out once for all of them. It starts zeroed. */
typedef struct {
    const value *node;
    const value *keys;             /* the list that `positions` is for */
    uint32_t positions[KEY_COUNT]; /* counted from 1, and 0 for a key that is absent */
} detail_finder;

/* Points the finder at `node`, which may be any value. */
void detail_finder_turn_to(detail_finder *finder, const value *node);

/* NULL if the node lacks the key. */
static inline const value *detail_of(const detail_finder *finder, detail_key key)
{
    return finder->positions[key] ? value_member_at(finder->node, finder->positions[key] - 1)
                                  : NULL;
}
