#include "gate/policy/auditors.h"

#include "gate/policy/params.h"
#include "model/show.h"

/* Whether a domain looks like a slip for one that has auditors. The test is narrower than for an
 * ordinary suggestion, because a near miss is refused: "widget" is a domain of its own, while
 * "Budgets" and "safety" are slips. */
static bool is_near_miss(span typed, const char *domain)
{
    span first_word = {domain, strcspn(domain, "_")};
    size_t most_edits = strlen(domain) > 6 ? 2 : 1;
    size_t edits_to_word = edit_distance(typed, first_word);
    return edit_distance(typed, span_of(domain)) <= most_edits || edits_to_word == 0 ||
           (edits_to_word == 1 && typed.length > first_word.length);
}

/* A policy may have a domain with no auditors, unless the name is a near miss or the policy sets
 * [auditor]. */
static bool accept_domain_without_auditors(settings_reader *in, const value *root,
                                           const registry *known, const policy *result)
{
    const value *domain = value_get(value_get(root, SPAN("policy")), SPAN("domain"));
    const value *settings = value_get(root, SPAN("auditor"));
    suggestion hint = {.typed = value_span(domain)};
    for (const auditor_spec *const *spec = known->auditors; *spec; spec++) {
        if (is_near_miss(hint.typed, (*spec)->domain))
            return settings_fail(in, domain, "domain %s has no auditors (did you mean '%s'?)",
                                 value_show(domain).text, (*spec)->domain);
        suggestion_offer(&hint, span_of((*spec)->domain));
    }
    return result->auditor_count || value_is_empty(settings) ||
           settings_fail(in, settings, "[auditor] is set, but domain %s has no auditors%s",
                         value_show(domain).text, suggestion_or_choices(&hint).text);
}

static bool check_param_names(settings_reader *in, const value *settings, const policy *result)
{
    for (size_t i = 0; settings && i < value_length(settings); i++) {
        const value *key = value_key_at(settings, i);
        suggestion hint = {.typed = value_span(key)};
        bool is_known = false;
        for (size_t a = 0; a < result->auditor_count && !is_known; a++)
            is_known = !result->auditors[a].spec->params ||
                       params_know(result->auditors[a].spec->params, &hint);
        if (!is_known)
            return settings_fail(in, key, "[auditor]: domain %s has no parameter %s%s",
                                 text_quote(result->domain).text, value_show(key).text,
                                 suggestion_or_choices(&hint).text);
    }
    return true;
}

bool auditors_compile(settings_reader *in, const value *root, const registry *known,
                      const name_list *other_domains, policy *result)
{
    const value *settings = value_get(root, SPAN("auditor"));
    size_t known_count = 0;
    while (known->auditors[known_count])
        known_count++;
    policy_auditor *picked = arena_zeroed(in->pool, known_count, sizeof *picked);
    if (!picked)
        return fault_out_of_memory(in->error);
    result->auditors = picked;
    bool has_own = false;
    for (const auditor_spec *const *spec = known->auditors; *spec; spec++) {
        has_own |= span_is(result->domain, (*spec)->domain);
        if (!span_is(result->domain, (*spec)->domain) &&
            !names_have(other_domains, (*spec)->domain))
            continue;
        const param *params = params_compile(in, (*spec)->params, settings, root);
        if (!params)
            return fault_add_context(in->error, "[auditor]");
        picked[result->auditor_count++] = (policy_auditor){*spec, params};
    }
    if (known->awaits_plugins)
        return true;
    return (has_own || accept_domain_without_auditors(in, root, known, result)) &&
           check_param_names(in, settings, result);
}
