#include "gate/policy/policy.h"

#include "base/pieces.h"
#include "gate/policy/auditors.h"
#include "gate/policy/closed_vars.h"
#include "gate/policy/derived_values.h"
#include "gate/policy/inherit.h"
#include "gate/policy/overlay.h"
#include "gate/policy/references.h"
#include "gate/policy/rules.h"
#include "gate/policy/tests.h"
#include "gate/policy/waivers.h"
#include "gate/schedule/working_day_functions.h"
#include "model/show.h"

static const char *const gate_names[] = {
    [GATE_STRICT] = "strict", [GATE_NO_FAIL] = "no_fail", NULL};
static const char *const policy_keys[] = {
    "name",    "domain", "gate",           "version",     "description", "requires",
    "extends", "as_of",  "null_is_absent", "plain_words", "closed_vars", NULL,
};

const char *gate_name(gate_mode gate)
{
    return gate_names[gate];
}

static bool read_gate(settings_reader *in, const value *heading, policy *result)
{
    size_t chosen = GATE_NO_FAIL;
    bool ok = !value_get(heading, SPAN("gate")) ||
              settings_choice(in, heading, "gate", gate_names, &chosen);
    result->gate = (gate_mode)chosen;
    return ok;
}

static bool check_requirement(settings_reader *in, const value *module, const registry *known)
{
    if (module->kind != VALUE_TEXT)
        return settings_wrong_type(in, "an entry of requires", module, "a module name");
    if (known->awaits_plugins || registry_find_plugin(known, value_span(module)))
        return true;
    settings_fail(in, module, "it requires the plugin %s, which is not loaded (--plugins %s)",
                  value_show(module).text, value_show_bare(module).text);
    in->error->kind = FAULT_NEEDS_PLUGIN;
    return false;
}

static bool check_requirements(settings_reader *in, const value *heading, const registry *known)
{
    const value *modules = value_get(heading, SPAN("requires"));
    if (modules && modules->kind != VALUE_LIST)
        return settings_wrong_type(in, "requires", modules, "a list of module names");
    for (size_t i = 0; modules && i < value_length(modules); i++)
        if (!check_requirement(in, value_item(modules, i), known))
            return false;
    return true;
}

static bool read_as_of(settings_reader *in, const value *heading, policy *result)
{
    const value *given = value_get(heading, SPAN("as_of"));
    result->is_as_of_today = value_is_text(given, "today");
    return result->is_as_of_today || settings_day(in, heading, "as_of", &result->as_of) ||
           settings_wrong_type(in, "as_of", given, "a date such as 2027-03-31, or \"today\"");
}

static bool read_heading(settings_reader *in, const value *root, const registry *known,
                         policy *result)
{
    const value *heading = value_get(root, SPAN("policy"));
    if (!heading)
        return settings_fail(in, root,
                             "there is no [policy] table; add one with a name and a domain");
    if (!settings_check_keys(in, "[policy]", heading, policy_keys))
        return false;
    result->version = SPAN("1");
    bool ok = settings_name(in, heading, "name", &result->name) &&
              settings_name(in, heading, "domain", &result->domain) &&
              settings_note(in, heading, "version", &result->version) &&
              settings_note(in, heading, "description", &result->description) &&
              settings_flag(in, heading, "null_is_absent", &(bool){false}) &&
              settings_flag(in, heading, "plain_words", &result->has_plain_words) &&
              settings_flag(in, heading, "closed_vars", &in->expressions->notes_vars) &&
              read_gate(in, heading, result) && read_as_of(in, heading, result) &&
              check_requirements(in, heading, known);
    return ok || fault_add_context(in->error, "[policy]");
}

static bool brief_settings_compile(settings_reader *in, const value *root, policy *result)
{
    const value *members = value_get(root, SPAN("brief"));
    return settings_check_keys(in, "[brief]", members,
                               (const char *[]){"guidance", "cannot_know", NULL}) &&
           settings_note(in, members, "guidance", &result->guidance) &&
           settings_note(in, members, "cannot_know", &result->cannot_know);
}

/* Whether every field that the policy reads is spelt out in its text. A sheet's reader can then
 * tell which columns nothing reads. An auditor, a shape, a schema, a plugin, a derived value and
 * the checks of links all read fields that no rule names. */
static bool names_all_that_it_reads(const policy *rules)
{
    for (size_t i = 0; i < rules->rule_count && !rules->awaits_plugins; i++)
        if (rules->rules[i].sees || !rules->rules[i].check->params ||
            span_is_among(span_of(rules->rules[i].check->name), "schema acyclic references"))
            return false;
    return !rules->auditor_count && !rules->shape && !rules->awaits_plugins;
}

bool policy_compile(const input *source, attachment_set *files, const registry *known, arena *pool,
                    policy *result, fault *error)
{
    return policy_compile_with_vars(source, files, known, NULL, pool, result, error);
}

static bool compile_sections(settings_reader *in, const value *root, const registry *known,
                             const name_list *other_domains, policy *result)
{
    return read_heading(in, root, known, result) &&
           input_settings_compile(in, root, &result->input) &&
           shape_compile(in, root, &result->shape) &&
           auditors_compile(in, root, known, other_domains, result) &&
           rules_compile(in, root, known, result) && waivers_compile(in, root, result) &&
           references_compile(in, root, result) && tests_compile(in, root, result) &&
           probe_settings_compile(in, root, &result->probing) &&
           brief_settings_compile(in, root, result) && closed_vars_check(in, root);
}

bool policy_compile_with_vars(const input *source, attachment_set *files, const registry *known,
                              const value *vars, arena *pool, policy *result, fault *error)
{
    value *root = arena_alloc(pool, sizeof *root);
    *result = (policy){.tree = root, .awaits_plugins = known->awaits_plugins};
    expr_compiler expressions = {
        .derived = derived_values,
        .more_functions = working_day_functions,
        .pool = pool,
        .error = error,
    };
    settings_reader in = {
        .source = input_bytes(source),
        .pool = pool,
        .error = error,
        .expressions = &expressions,
        .files = files,
        .errata = &result->errata,
    };
    if (!root)
        return fault_out_of_memory(error);
    name_list domains = {0};
    if (!inherit_read(&in, source, root, &domains) || (vars && !overlay_vars(&in, vars, root)))
        return false;
    result->vars = expressions.vars = value_get(root, SPAN("vars"));
    expressions.refs = value_get(root, SPAN("refs"));
    bool ok = compile_sections(&in, root, known, &domains, result);
    result->input.table.policy = ok && names_all_that_it_reads(result) ? root : NULL;
    result->reads_baseline = expressions.uses_baseline;
    result->needs_as_of = expressions.uses_as_of || result->waiver_count;
    return ok;
}
