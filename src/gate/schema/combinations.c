/* The keywords that apply other schemas to the same value. */
#include "gate/schema/appliers.h"

#include "gate/schema/walk.h"

bool apply_reference(walk *run, const clause *self, const instance *it)
{
    return walk_apply(run, self->schemas[0], it);
}

/* Follows a $dynamicRef to the outermost resource in scope that has its anchor, or else to its
 * static target. */
bool apply_dynamic_reference(walk *run, const clause *self, const instance *it)
{
    const schema *target = self->schemas[0];
    for (const entered *each = run->scope; self->dynamic_anchor.length && each;
         each = each->outer) {
        if (!walk_scan(run, it, self->dynamic_anchor.length))
            return false;
        const schema *found = anchors_get(&each->home->dynamic_anchors, self->dynamic_anchor);
        target = found ? found : target;
    }
    return walk_apply(run, target, it);
}

bool apply_all_of(walk *run, const clause *self, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < self->count; i++)
        if (!walk_goes_on(run, &ok, walk_apply(run, self->schemas[i], it)))
            break;
    return ok;
}

static bool holds_or_is_absent(walk *run, const clause *test, const instance *it)
{
    return !test || test->word->apply(run, test, it);
}

/* Whether the object meets each tag that allows only one value. Where a tag allows several, a wrong
 * value is more likely a mistake than a sign that another choice was meant. */
static bool has_its_constants(walk *run, const clause *properties, const instance *it)
{
    for (const tag *each = properties ? properties->tags : NULL; each; each = each->next)
        if (each->test->count == 1 && !tag_holds(run, each, it))
            return false;
    return true;
}

/* Whether the value is of the sort that a choice is for, whatever else is wrong with it. */
static bool is_meant(walk *run, const schema *choice, const instance *it)
{
    while (choice && walk_spend(run, it, 1 + choice->clause_count)) {
        const clause *properties = schema_find_clause(choice, apply_properties);
        const clause *reference = schema_find_clause(choice, apply_reference);
        if (!holds_or_is_absent(run, schema_find_clause(choice, assert_type), it) ||
            !has_its_constants(run, properties, it))
            return false;
        choice = reference ? reference->schemas[0] : NULL;
    }
    return true;
}

/* The one choice that the value was meant to fit, or NULL if there is none or more than one. */
static const schema *find_meant(walk *run, const clause *self, const instance *it)
{
    telling before = run->tells;
    run->tells = TELL_NOTHING;
    const schema *meant = NULL;
    size_t count = 0;
    for (size_t i = 0; i < self->count && count < 2; i++) {
        if (is_meant(run, self->schemas[i], it)) {
            meant = self->schemas[i];
            count++;
        }
    }
    run->tells = before;
    return count == 1 ? meant : NULL;
}

/* Reports that a value fits no choice of anyOf or oneOf, and returns false.
 *
 * Generators write an optional object as anyOf that object and null, and there "it fits neither"
 * would not help. So where it is plain which choice was meant, that choice's own violations are
 * reported. */
static bool tell_none_fits(walk *run, const clause *self, const instance *it)
{
    const schema *meant = walk_is_telling(run) ? find_meant(run, self, it) : NULL;
    if (meant) {
        walk_apply(run, meant, it);
        return false;
    }
    if (!walk_is_telling(run))
        return false;
    buffer *out = walk_begin_violation(run, it);
    buffer_printf(out, "it fits none of the %zu choices of %s", self->count, self->word->name);
    for (size_t i = 0; run->tells == TELL_ALL && i < self->count && i < LIMIT_SHOWN_OFFENDERS &&
                       !run->has_stopped;
         i++) {
        buffer_printf(out, "%s (%zu) ", i ? ";" : ":", i + 1);
        walk_add_reason(run, self->schemas[i], it);
    }
    return walk_end_violation(run, it);
}

bool apply_any_of(walk *run, const clause *self, const instance *it)
{
    bool ok = false;
    for (size_t i = 0; i < self->count && (!ok || it->evaluated) && !run->has_stopped; i++)
        ok |= walk_try(run, self->schemas[i], it);
    return ok || tell_none_fits(run, self, it);
}

bool apply_one_of(walk *run, const clause *self, const instance *it)
{
    size_t fitting = 0;
    for (size_t i = 0; i < self->count && !run->has_stopped; i++) {
        if (!walk_try(run, self->schemas[i], it))
            continue;
        if (fitting)
            return VIOLATION(run, it, "it fits choices %zu and %zu of oneOf, and must fit only one",
                             fitting, i + 1);
        fitting = i + 1;
    }
    return fitting || tell_none_fits(run, self, it);
}

bool apply_not(walk *run, const clause *self, const instance *it)
{
    return !walk_try(run, self->schemas[0], &(instance){it->node, it->where, NULL}) ||
           VIOLATION(run, it, "it fits the schema under 'not', and must not");
}

bool apply_if(walk *run, const clause *self, const instance *it)
{
    const clause *branch = self->partners[walk_try(run, self->schemas[0], it) ? 0 : 1];
    return !branch || walk_apply(run, branch->schemas[0], it);
}

/* Applies what one key brings with it. Under `dependencies` that may be a list of names in place of
 * a schema. */
static bool apply_dependent(walk *run, const clause *self, const instance *it, size_t index)
{
    if (self->schemas[index])
        return walk_apply(run, self->schemas[index], it);
    return assert_present(run, value_member_at(self->given, index), it,
                          value_key_at(self->given, index));
}

bool apply_dependents(walk *run, const clause *self, const instance *it)
{
    bool ok = walk_spend(run, it, self->count);
    for (size_t i = 0; i < self->count; i++)
        if (value_get(it->node, value_span(value_key_at(self->given, i))) &&
            !walk_goes_on(run, &ok, apply_dependent(run, self, it, i)))
            break;
    return ok;
}
