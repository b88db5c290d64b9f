#include "gate/probe/census.h"

#include "base/pieces.h"
#include "model/id.h"

static bool is_text_or_number(const value *node)
{
    return node->kind == VALUE_TEXT || node->kind == VALUE_NUMBER;
}

static bool is_spelt_alike(const value *a, const value *b)
{
    return span_equals(value_span(a), value_span(b));
}

static void pair_take(id_pair *pair, const value *id)
{
    if (pair->first.kind == VALUE_NULL)
        pair->first = *id;
    else if (pair->second.kind == VALUE_NULL && !is_spelt_alike(id, &pair->first))
        pair->second = *id;
}

static const value *pair_other_than(const id_pair *pair, const value *id)
{
    if (pair->first.kind != VALUE_NULL && !is_spelt_alike(id, &pair->first))
        return &pair->first;
    return pair->second.kind == VALUE_NULL ? NULL : &pair->second;
}

static bool is_key_of_id(const trail *where)
{
    span key = where ? where->key : (span){0};
    span ending = span_after(key.bytes ? key : SPAN(""), key.length > 3 ? key.length - 3 : 0);
    return span_equals_ignoring_case(ending, SPAN("id")) ||
           span_equals_ignoring_case(ending, SPAN("_id")) ||
           (key.bytes && span_equals_ignoring_case(key, SPAN("code")));
}

static place_group *add_group(census *self)
{
    place_group *group = arena_zeroed(self->pool, 1, sizeof *group);
    if (!group)
        return NULL;
    group->number = self->group_count++;
    group->path = arena_string(self->pool, buffer_span(&self->work));
    const size_t *size = &group->places;
    buffer_add(&self->sizes, (span){(const char *)&size, sizeof size});
    return group->path && !self->sizes.failed ? group : NULL;
}

place_group *census_group_of(census *self, const probe_place *place)
{
    buffer_clear(&self->work);
    trail_add_scope(&self->work, place->where);
    const void **slot = hash_map_slot(&self->groups, buffer_span(&self->work));
    if (slot && !*slot)
        *slot = add_group(self);
    return slot && !self->work.failed ? (place_group *)*slot : NULL;
}

/* Whether trying even one place of each group would be too much work. */
static bool is_too_large(const census *self)
{
    return (uint64_t)self->group_count * self->places > LIMIT_PROBE_WORK;
}

static bool count_place(const probe_place *place, void *context)
{
    census *self = context;
    place_group *group = census_group_of(self, place);
    if (!group)
        return false;
    self->places++;
    group->places++;
    if (!is_text_or_number(place->node) || !(place->kinds & DAMAGE_TO_CONTENTS))
        return !is_too_large(self);
    pair_take(&group->values, place->node);
    if (!is_key_of_id(place->where))
        return !is_too_large(self);
    pair_take(&self->some_ids, place->node);
    const void **slot = hash_map_slot(&self->ids, id_text(place->node, &self->work));
    if (slot)
        *slot = self;
    return slot && !is_too_large(self);
}

/* The work of a probe with this quota. Each trial judges the whole document, so it costs all its
 * places. */
static uint64_t work_at_quota(const census *self, size_t quota)
{
    const size_t *const *sizes = (const size_t *const *)self->sizes.bytes;
    uint64_t chosen = 0;
    for (size_t i = 0; i < self->group_count; i++)
        chosen += *sizes[i] < quota ? *sizes[i] : quota;
    return chosen * self->places;
}

bool census_take(census *self, const specimen *subject, arena *pool, fault *error)
{
    *self = (census){.pool = pool, .quota = 1};
    bool ok = hash_map_init(&self->groups, pool, 0) && hash_map_init(&self->ids, pool, 0) &&
              subject->walk(subject, count_place, self);
    if (is_too_large(self))
        return fault_set(error,
                         "the document is too large to probe: its values times its different paths "
                         "are more than the limit of %d; probe a shorter one",
                         LIMIT_PROBE_WORK);
    while (ok && self->quota < self->places &&
           work_at_quota(self, self->quota + 1) <= LIMIT_PROBE_AIM)
        self->quota++;
    return ok || fault_out_of_memory(error);
}

/* A group's first and last places are always chosen, unless there is room for only one. */
bool census_chooses_next(const census *self, place_group *group)
{
    size_t index = group->visited++;
    bool is_chosen =
        group->places <= self->quota ||
        index == (self->quota == 1 ? 0 : group->chosen * (group->places - 1) / (self->quota - 1));
    group->chosen += is_chosen;
    return is_chosen;
}

/* A value under another key refers to an item if it is spelt as one's id. A number may be that by
 * chance, as a crew of 3 is, so it counts only in a list. */
id_hint census_id_hint(census *self, const place_group *group, const probe_place *place)
{
    const value *node = place->node;
    if (!is_text_or_number(node))
        return (id_hint){0};
    bool may_refer = node->kind == VALUE_TEXT || (place->where && !place->where->key.bytes);
    const value *other = pair_other_than(&group->values, node);
    return (id_hint){
        .is_id = is_key_of_id(place->where) ||
                 (may_refer && hash_map_get(&self->ids, id_text(node, &self->work))),
        .other_id = other ? other : pair_other_than(&self->some_ids, node),
    };
}

void census_free(census *self)
{
    buffer_free(&self->sizes);
    buffer_free(&self->work);
}
