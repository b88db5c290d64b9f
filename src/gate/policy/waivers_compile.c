#include "gate/policy/waivers.h"

#include "base/suggest.h"
#include "gate/policy/expressions.h"
#include "model/reading.h"
#include "model/show.h"

static const char *const waiver_keys[] = {"rule", "where", "reason", "owner", "expires", NULL};

static bool is_numbered(span id, span prefix)
{
    return id.length == prefix.length + 4 && span_starts_with(id, prefix) &&
           id.bytes[prefix.length] == '-' &&
           ascii_fixed_number(id.bytes + prefix.length + 1, 3, 10) > 0;
}

/* Whether an auditor could give a finding with this id. A plugin's auditor may give any id. */
static bool could_give(const auditor_spec *auditor, span id)
{
    return !auditor->id_prefix || is_numbered(id, span_of(auditor->id_prefix));
}

static bool check_rule_id(settings_reader *in, const value *id, const hash_map *rule_ids,
                          const policy *result)
{
    if (result->shape && is_numbered(value_span(id), SPAN(SHAPE_ID_PREFIX)))
        return settings_fail(in, id, "%s cannot be waived; change the field under [shape]",
                             value_show_bare(id).text);
    if (result->awaits_plugins || hash_map_get(rule_ids, value_span(id)) ||
        is_numbered(value_span(id), SPAN(NOTE_ID_PREFIX)))
        return true;
    for (size_t i = 0; i < result->auditor_count; i++) {
        const auditor_spec *auditor = result->auditors[i].spec;
        if (could_give(auditor, value_span(id)))
            return !auditor->id_prefix || memcmp(id->bytes + value_length(id) - 3, "900", 3) != 0 ||
                   settings_fail(in, id, "%s says what could not be audited, and cannot be waived",
                                 value_show_bare(id).text);
    }
    suggestion hint = {.typed = value_span(id)};
    for (size_t i = 0; i < result->rule_count; i++)
        suggestion_offer(&hint, result->rules[i].id);
    return settings_fail(in, id, "the policy has no rule %s%s", value_show(id).text,
                         suggestion_nearest(&hint).text);
}

/* Collects the ids of the rules, which may be NULL in a policy that has only a shape. Disabled
 * rules count, since a policy may drop a rule for which it inherits a waiver. */
static bool collect_rule_ids(settings_reader *in, const value *rules, hash_map *ids)
{
    size_t count = rules ? value_length(rules) : 0;
    if (!hash_map_init(ids, in->pool, count))
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < count; i++) {
        const void **slot =
            hash_map_slot(ids, value_span(value_get(value_item(rules, i), SPAN("id"))));
        if (!slot)
            return fault_out_of_memory(in->error);
        *slot = rules;
    }
    return true;
}

static bool compile_waiver(settings_reader *in, const value *written, policy_waiver *waiver)
{
    return settings_check_keys(in, "a waiver", written, waiver_keys) &&
           settings_name(in, written, "rule", &waiver->rule_id) &&
           settings_expression(in, "where", value_get(written, SPAN("where")), &waiver->where) &&
           settings_name(in, written, "reason", &waiver->reason) &&
           settings_name(in, written, "owner", &waiver->owner) &&
           settings_day(in, written, "expires", &waiver->expires) &&
           (waiver->expires.is_valid ||
            settings_fail(in, written, "expires is missing; add expires = YYYY-MM-DD"));
}

bool waivers_compile(settings_reader *in, const value *root, policy *result)
{
    const value *list = value_get(root, SPAN("waiver"));
    if (value_is_empty(list))
        return true;
    policy_waiver *waivers = arena_zeroed(in->pool, value_length(list), sizeof *waivers);
    hash_map rule_ids;
    if (!waivers)
        return fault_out_of_memory(in->error);
    if (!collect_rule_ids(in, value_get(root, SPAN("rule")), &rule_ids))
        return false;
    for (size_t i = 0; i < value_length(list); i++) {
        const value *written = value_item(list, i);
        if (!compile_waiver(in, written, &waivers[i]) ||
            !check_rule_id(in, value_get(written, SPAN("rule")), &rule_ids, result))
            return fault_add_context(in->error, "waiver number %zu", i + 1);
    }
    result->waivers = waivers;
    result->waiver_count = value_length(list);
    return true;
}
