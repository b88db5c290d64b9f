/* The keywords that apply schemas to the items of a list and the members of an object. */
#include "gate/schema/appliers.h"

#include "base/stack.h"
#include "base/suggest.h"
#include "gate/schema/walk.h"
#include "model/show.h"

#include <inttypes.h>

static span key_at(const instance *it, size_t index)
{
    return value_span(value_key_at(it->node, index));
}

/* An item or a member as an instance. Its path is kept in `step`, which must outlast the result. */
static instance part_at(const instance *it, size_t index, trail *step)
{
    bool is_list = it->node->kind == VALUE_LIST;
    *step = (trail){it->where, is_list ? (span){0} : key_at(it, index), index, it->node};
    return (instance){is_list ? value_item_in_turn(it->node, index)
                              : value_member_at(it->node, index),
                      step, NULL};
}

static void mark_evaluated(const instance *it, size_t index)
{
    if (it->evaluated)
        it->evaluated[index] = true;
}

static bool apply_to_part(walk *run, const schema *node, const instance *it, size_t index)
{
    trail step;
    instance part = part_at(it, index, &step);
    mark_evaluated(it, index);
    return walk_apply(run, node, &part);
}

bool apply_prefix_items(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < self->count && i < value_length(it->node); i++)
        if (!walk_goes_on(run, &ok, apply_to_part(run, self->schemas[i], it, i)))
            break;
    return ok;
}

bool apply_items(walk *run, const clause *self, const instance *it)
{
    const clause *prefix = self->partners[0];
    bool ok = true;
    for (size_t i = prefix ? prefix->count : 0; i < value_length(it->node); i++)
        if (!walk_goes_on(run, &ok, apply_to_part(run, self->schemas[0], it, i)))
            break;
    return ok;
}

/* additionalItems applies only if `items` is a list of schemas, since a single schema covers every
 * item. */
bool apply_additional_items(walk *run, const clause *self, const instance *it)
{
    const clause *items = self->partners[0];
    return !items || items->given->kind != VALUE_LIST || apply_items(run, self, it);
}

bool apply_contains(walk *run, const clause *self, const instance *it)
{
    uint64_t least = self->partners[0] ? self->partners[0]->bound : 1;
    uint64_t most = self->partners[1] ? self->partners[1]->bound : UINT64_MAX;
    size_t count = 0;
    for (size_t i = 0; i < value_length(it->node) && !run->has_stopped; i++) {
        trail step;
        instance item = part_at(it, i, &step);
        if (walk_try(run, self->schemas[0], &item)) {
            if (run->scope->home->speaks.draft == DRAFT_2020)
                mark_evaluated(it, i);
            count++;
        }
    }
    return (count >= least && count <= most) ||
           VIOLATION(run, it,
                     "%zu of its items fit the schema under 'contains', but at %s %" PRIu64 " %s",
                     count, count < least ? "least" : "most", count < least ? least : most,
                     count < least ? "must" : "may");
}

static bool apply_to_name(walk *run, const schema *node, const instance *it, size_t index)
{
    trail step;
    instance member = part_at(it, index, &step);
    instance name = {value_key_at(it->node, index), &step, NULL};
    if (walk_try(run, node, &name))
        return true;
    if (!walk_is_telling(run))
        return false;
    buffer_add_string(walk_begin_violation(run, &member), "this key is not allowed: ");
    walk_add_reason(run, node, &name);
    return walk_end_violation(run, &member);
}

bool apply_property_names(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++)
        if (!walk_goes_on(run, &ok, apply_to_name(run, self->schemas[0], it, i)))
            break;
    return ok;
}

/* The schema that `properties` has for a member. It is NULL if there is none, or the walk has
 * stopped. */
static const schema *find_named(walk *run, const clause *properties, const instance *it,
                                size_t index)
{
    span key = key_at(it, index);
    return walk_scan(run, it, key.length) ? hash_map_get(properties->by_name, key) : NULL;
}

bool tag_holds(walk *run, const tag *self, const instance *it)
{
    instance member = {value_get(it->node, self->key), it->where, NULL};
    return walk_scan(run, it, self->key.length) &&
           (!member.node || assert_choice(run, self->test, &member));
}

bool apply_properties(walk *run, const clause *self, const instance *it)
{
    /* Where only the answer counts, the tags are tested first. Otherwise each wrong choice of a
     * recursive union would walk all the members before its tag, at every level. */
    for (const tag *each = self->tags; each && run->tells == TELL_NOTHING; each = each->next)
        if (!tag_holds(run, each, it))
            return false;
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++) {
        const schema *named = find_named(run, self, it, i);
        if (named && !walk_goes_on(run, &ok, apply_to_part(run, named, it, i)))
            break;
    }
    return ok;
}

bool apply_pattern_properties(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++)
        for (size_t p = 0; p < self->count && !run->has_stopped; p++)
            if (walk_matches(run, it, self->patterns[p], key_at(it, i)) &&
                !walk_goes_on(run, &ok, apply_to_part(run, self->schemas[p], it, i)))
                return false;
    return ok;
}

static bool is_additional(walk *run, const clause *self, const instance *it, size_t index)
{
    const clause *by_pattern = self->partners[1];
    if (self->partners[0] && find_named(run, self->partners[0], it, index))
        return false;
    for (size_t p = 0; by_pattern && p < by_pattern->count && !run->has_stopped; p++)
        if (walk_matches(run, it, by_pattern->patterns[p], key_at(it, index)))
            return false;
    return true;
}

/* Reports a key that is not allowed, and suggests the nearest property that the object lacks. */
OWN_FRAME static bool tell_unknown_key(walk *run, const clause *properties, const instance *it,
                                       size_t index)
{
    trail step;
    instance member = part_at(it, index, &step);
    suggestion hint = {.typed = step.key};
    bool may_suggest = properties && run->allowance.suggestion_tries < LIMIT_SUGGESTION_TRIES;
    for (size_t i = 0; may_suggest && i < properties->count; i++) {
        run->allowance.suggestion_tries++;
        span known = value_span(value_key_at(properties->given, i));
        if (!value_get(it->node, known))
            suggestion_offer(&hint, known);
    }
    return VIOLATION(run, &member, "the key %s is not allowed%s", text_quote(step.key).text,
                     suggestion_nearest(&hint).text);
}

/* Applies the schema for the parts that are left over. If that is `false`, the message names the
 * key. */
static bool apply_to_rest(walk *run, const clause *self, const instance *it, size_t index)
{
    if (self->given->kind != VALUE_FALSE || it->node->kind != VALUE_OBJECT || !walk_is_telling(run))
        return apply_to_part(run, self->schemas[0], it, index);
    mark_evaluated(it, index);
    return tell_unknown_key(run, self->partners[0], it, index);
}

bool apply_additional_properties(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++)
        if (is_additional(run, self, it, i) &&
            !walk_goes_on(run, &ok, apply_to_rest(run, self, it, i)))
            break;
    return ok;
}

bool apply_unevaluated(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++)
        if (!it->evaluated[i] && !walk_goes_on(run, &ok, apply_to_rest(run, self, it, i)))
            break;
    return ok;
}
