#include "gate/policy/overlay.h"

#include "base/hash_map.h"
#include "gate/policy/closed_vars.h"
#include "model/show.h"

/* Combines what a parent and its child both give under `key`. `own` starts as the child's value,
 * and becomes the result. */
typedef bool (*combiner)(settings_reader *in, span key, const value *parent, value *own);

/* The combiner that keeps the child's value. */
static bool replace(settings_reader *in, span key, const value *parent, value *own)
{
    (void)in;
    (void)key;
    (void)parent;
    (void)own;
    return true;
}

/* Merges two tables into `own`: the parent's keys in their order, and then the child's new ones.
 * `combine` settles a key that both have. `drops`, which may be NULL, picks the parent's keys that
 * are not inherited. */
static bool merge_tables(settings_reader *in, const value *parent, value *own, combiner combine,
                         bool (*drops)(span key, const value *context), const value *context)
{
    if (parent->kind != VALUE_OBJECT || own->kind != VALUE_OBJECT)
        return true;
    value *parts =
        arena_zeroed(in->pool, value_length(parent) + value_length(own), 2 * sizeof *own);
    if (!parts)
        return fault_out_of_memory(in->error);
    size_t count = 0;
    for (size_t i = 0; i < value_length(parent); i++) {
        span key = value_span(value_key_at(parent, i));
        const value *given = value_get(own, key);
        if (!given && drops && drops(key, context))
            continue;
        parts[count++] = *value_key_at(parent, i);
        parts[count++] = given ? *given : *value_member_at(parent, i);
        if (given && !combine(in, key, value_member_at(parent, i), &parts[count - 1]))
            return false;
    }
    for (size_t i = 0; i < value_length(own); i++) {
        if (value_get(parent, value_span(value_key_at(own, i))))
            continue;
        parts[count++] = *value_key_at(own, i);
        parts[count++] = *value_member_at(own, i);
    }
    return value_fill_object(own, parts, count, in->pool) || fault_out_of_memory(in->error);
}

static bool merge_by_key(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_tables(in, parent, own, replace, NULL, NULL);
}

static bool merge_at_every_level(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_tables(in, parent, own, merge_at_every_level, NULL, NULL);
}

/* Copies the parent's items, with room for the child's after them. */
static value *start_list(settings_reader *in, const value *parent, const value *own)
{
    value *items = arena_zeroed(in->pool, value_length(parent) + value_length(own), sizeof *items);
    for (size_t i = 0; items && i < value_length(parent); i++)
        items[i] = *value_item(parent, i);
    return items || fault_out_of_memory(in->error) ? items : NULL;
}

static bool append(settings_reader *in, span key, const value *parent, value *own)
{
    if (parent->kind != VALUE_LIST || own->kind != VALUE_LIST)
        return settings_wrong_type(in, text_show(key).text, own->kind == VALUE_LIST ? parent : own,
                                   "a list");
    value *items = start_list(in, parent, own);
    for (size_t i = 0; items && i < value_length(own); i++)
        items[value_length(parent) + i] = *value_item(own, i);
    *own = value_make(VALUE_LIST, items, value_length(parent) + value_length(own), own->offset);
    return items != NULL;
}

static bool combine_in_heading(settings_reader *in, span key, const value *parent, value *own)
{
    return !span_is(key, "requires") || append(in, key, parent, own);
}

static bool merge_heading(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_tables(in, parent, own, combine_in_heading, NULL, NULL);
}

/* Whether the child's rule gives one of the keys that may stand either on a rule or in its params.
 * The child's then replaces the parent's, wherever that stands. */
static bool is_given_in(span key, const value *rule)
{
    bool is_movable = span_is(key, "where") || span_is(key, "needs") || span_is(key, "message") ||
                      span_is(key, "allow_empty");
    return is_movable && (value_get(rule, key) || value_get(value_get(rule, SPAN("params")), key));
}

static bool changes_check(const value *parent, const value *own)
{
    const value *before = value_get(parent, SPAN("check"));
    const value *after = value_get(own, SPAN("check"));
    return value_is(before, VALUE_TEXT) && value_is(after, VALUE_TEXT) &&
           !span_equals(value_span(before), value_span(after));
}

/* Whether an inherited parameter is dropped when a child changes the check. Only those that every
 * check takes are kept. */
static bool is_about_one_check(span key, const value *rule)
{
    bool is_general = span_is(key, "scope") || span_is(key, "where") || span_is(key, "needs") ||
                      span_is(key, "message") || span_is(key, "allow_empty");
    return !is_general || is_given_in(key, rule);
}

/* Whether an inherited key of a rule is dropped when a child changes the check. Another check
 * blames other items, so the parent's words for those would not fit. */
static bool is_about_old_blame(span key, const value *rule)
{
    return span_is(key, "offenders") || span_is(key, "showing") || span_is(key, "points_at") ||
           is_given_in(key, rule);
}

/* The child's value wins in a rule, but the parent's id is kept, since its position tells where the
 * rule came from. */
static bool combine_in_rule(settings_reader *in, span key, const value *parent, value *own)
{
    (void)in;
    if (span_is(key, "id"))
        *own = *parent;
    return true;
}

static bool merge_rule(settings_reader *in, const value *parent, value *own)
{
    const value written = *own;
    const value *inherited = value_get(parent, SPAN("params"));
    const value *given = value_get(&written, SPAN("params"));
    if (!merge_tables(in, parent, own, combine_in_rule,
                      changes_check(parent, &written) ? is_about_old_blame : is_given_in, &written))
        return false;
    if (!value_is(inherited, VALUE_OBJECT))
        return true;
    /* The merged table is new, so its member may be changed. */
    value *params = (value *)value_get(own, SPAN("params"));
    if (!given)
        *params = value_make(VALUE_OBJECT, NULL, 0, inherited->offset);
    return merge_tables(in, inherited, params, replace,
                        changes_check(parent, &written) ? is_about_one_check : is_given_in,
                        &written);
}

/* Where `rule`'s id is kept in `ids`. A rule without one gets a place that nothing else has. */
static const void **slot_of_rule(hash_map *ids, const value *rule, const void **spare)
{
    const value *id = value_get(rule, SPAN("id"));
    *spare = NULL;
    return value_is(id, VALUE_TEXT) ? hash_map_slot(ids, value_span(id)) : spare;
}

static bool merge_rule_lists(settings_reader *in, const value *parent, value *own,
                             bool (*merge)(settings_reader *in, const value *parent, value *own))
{
    value *rules = start_list(in, parent, own);
    size_t count = value_length(parent);
    const void *spare;
    hash_map ids;
    if (!rules || !hash_map_init(&ids, in->pool, count))
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < count; i++) {
        const void **slot = slot_of_rule(&ids, &rules[i], &spare);
        if (!slot)
            return fault_out_of_memory(in->error);
        *slot = &rules[i];
    }
    for (size_t i = 0; i < value_length(own); i++) {
        value rule = *value_item(own, i);
        const void **slot = slot_of_rule(&ids, &rule, &spare);
        if (!slot)
            return fault_out_of_memory(in->error);
        value *place = *slot ? (value *)*slot : &rules[count++];
        if (*slot && !merge(in, place, &rule))
            return false;
        *place = rule;
        *slot = NULL; /* a second rule with this id is added, and then refused as a repeat */
    }
    *own = value_make(VALUE_LIST, rules, count, own->offset);
    return true;
}

static bool merge_rules(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_rule_lists(in, parent, own, merge_rule);
}

/* Merges two rules with one id that come from two parents, which may be by chance. If the later
 * rule is whole, it replaces the earlier: with the other's `where` or scope it would be a rule that
 * nobody wrote. */
static bool merge_sibling_rule(settings_reader *in, const value *earlier, value *own)
{
    return (value_get(own, SPAN("check")) && value_get(own, SPAN("severity"))) ||
           merge_rule(in, earlier, own);
}

/* Whether an inherited key of a column, a label or the total row is dropped, because the child has
 * its own way of finding that thing. `optional` is dropped too, so that a slip in the child's
 * heading cannot pass for an absent column. */
static bool is_about_finding(span key, const value *own)
{
    bool has_own_way = value_get(own, SPAN("header")) || value_get(own, SPAN("column")) ||
                       value_get(own, SPAN("label")) || value_get(own, SPAN("where"));
    return has_own_way &&
           (span_is(key, "header") || span_is(key, "column") || span_is(key, "optional"));
}

static bool merge_mapped(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    const value written = *own;
    return merge_tables(in, parent, own, replace, is_about_finding, &written);
}

static bool combine_in_input(settings_reader *in, span key, const value *parent, value *own)
{
    if (span_is(key, "total_row"))
        return merge_mapped(in, key, parent, own);
    return merge_tables(in, parent, own, span_is(key, "root") ? replace : merge_mapped, NULL, NULL);
}

static bool merge_input(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_tables(in, parent, own, combine_in_input, NULL, NULL);
}

static bool merge_probe(settings_reader *in, span key, const value *parent, value *own)
{
    (void)key;
    return merge_tables(in, parent, own, append, NULL, NULL);
}

/* The sections that a policy file may have, with the way in which each is inherited. */
static const struct {
    const char *name;
    value_kind kind;
    combiner combine;
} sections[] = {
    {"policy", VALUE_OBJECT, merge_heading},
    {"rule", VALUE_LIST, merge_rules},
    {"auditor", VALUE_OBJECT, merge_by_key},
    {"metadata", VALUE_OBJECT, merge_by_key},
    {"vars", VALUE_OBJECT, merge_at_every_level},
    {"shape", VALUE_OBJECT, merge_at_every_level},
    {"brief", VALUE_OBJECT, merge_by_key},
    {"refs", VALUE_OBJECT, merge_at_every_level},
    {"input", VALUE_OBJECT, merge_input},
    {"probe", VALUE_OBJECT, merge_probe},
    {"waiver", VALUE_LIST, append},
    {"test", VALUE_LIST, append},
};

bool overlay_check_sections(settings_reader *in, const value *root)
{
    const char *names[COUNT_OF(sections) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        names[i] = sections[i].name;
    if (!settings_check_keys(in, "a policy file", root, names))
        return false;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const value *found = value_get(root, span_of(names[i]));
        if (!found || found->kind == sections[i].kind)
            continue;
        if (sections[i].kind == VALUE_LIST)
            return settings_fail(in, found, "each %s starts with [[%s]], in double brackets",
                                 names[i], names[i]);
        return settings_fail(in, found, "[%s] must be a table, but is %s", names[i],
                             value_describe(found).text);
    }
    return true;
}

static bool spread_default(settings_reader *in, value *own, span key)
{
    const value *given = value_get(value_get(own, SPAN("policy")), key);
    const value *rules = value_get(own, SPAN("rule"));
    if (!given || !rules)
        return true;
    value member[] = {value_make(VALUE_TEXT, key.bytes, key.length, given->offset), *given};
    value defaults = *given;
    if (!value_fill_object(&defaults, member, COUNT_OF(member), in->pool))
        return fault_out_of_memory(in->error);
    /* The tree was read for this policy alone, so its rules may be changed. */
    for (size_t i = 0; i < value_length(rules); i++)
        if (!merge_by_key(in, SPAN(""), &defaults, (value *)value_item(rules, i)))
            return false;
    return true;
}

bool overlay_spread_defaults(settings_reader *in, value *own)
{
    return spread_default(in, own, SPAN("null_is_absent")) &&
           spread_default(in, own, SPAN("plain_words"));
}

static bool combine_section(settings_reader *in, span key, const value *parent, value *own)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (span_is(key, sections[i].name))
            return sections[i].combine(in, key, parent, own);
    return true;
}

bool overlay(settings_reader *in, const value *parent, value *own)
{
    return closed_vars_check_kinds(in, parent, own) &&
           merge_tables(in, parent, own, combine_section, NULL, NULL);
}

static bool combine_sibling_section(settings_reader *in, span key, const value *earlier, value *own)
{
    return span_is(key, "rule") ? merge_rule_lists(in, earlier, own, merge_sibling_rule)
                                : combine_section(in, key, earlier, own);
}

bool overlay_sibling(settings_reader *in, const value *earlier, value *own)
{
    return merge_tables(in, earlier, own, combine_sibling_section, NULL, NULL);
}

bool overlay_vars(settings_reader *in, const value *vars, value *root)
{
    const value whole = *root;
    value section[] = {value_make(VALUE_TEXT, "vars", strlen("vars"), vars->offset), *vars};
    return (value_fill_object(root, section, COUNT_OF(section), in->pool) ||
            fault_out_of_memory(in->error)) &&
           overlay(in, &whole, root);
}
