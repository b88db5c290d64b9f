#include "gate/policy/rules.h"

#include "gate/policy/expressions.h"
#include "gate/policy/params.h"
#include "model/show.h"

static const char *const rule_keys[] = {
    "id",    "description", "severity", "check",     "params",        "allow_empty",
    "where", "needs",       "message",  "enabled",   "needs_message", "null_is_absent",
    "sees",  "plain_words", "brief",    "offenders", "showing",       "points_at",
    NULL,
};

/* What `params` may hold whatever the check is. */
static const param_spec general_params[] = {
    {.name = "scope", .type = PARAM_SCOPE},
    {.name = "allow_empty"},
    {.name = "where"},
    {.name = "needs"},
    {.name = "message"},
    {0},
};

static bool read_severity(settings_reader *in, const value *written, policy_rule *rule)
{
    const char *const names[] = {severity_name(SEVERITY_FAIL), severity_name(SEVERITY_WARN),
                                 severity_name(SEVERITY_INFO), NULL};
    size_t chosen = 0;
    bool ok = settings_choice(in, written, "severity", names, &chosen);
    rule->severity = (severity_level)chosen;
    return ok;
}

/* Reads `sees`, the derived value that a rule judges in place of the document. A finding points
 * into the document, so only a value that keeps the document's offsets will do. */
static bool read_view(settings_reader *in, const value *written, policy_rule *rule)
{
    const char *names[LIMIT_DERIVED_VALUES + 1] = {0};
    const derived_spec *views[LIMIT_DERIVED_VALUES] = {0};
    size_t count = 0;
    size_t chosen = 0;
    if (!value_get(written, SPAN("sees")))
        return true;
    for (const derived_spec *const *spec = in->expressions->derived; *spec; spec++) {
        if ((*spec)->has_document_offsets) {
            names[count] = (*spec)->name;
            views[count++] = *spec;
        }
    }
    if (!settings_choice(in, written, "sees", names, &chosen))
        return false;
    rule->sees = views[chosen];
    in->expressions->uses_baseline |= rule->sees->reads_baseline;
    return true;
}

/* Gives the rule a stand-in for a plugin's check, in a policy that will only be looked at. */
static bool await_check(settings_reader *in, span name, policy_rule *rule)
{
    check_spec *awaited = arena_zeroed(in->pool, 1, sizeof *awaited);
    if (awaited)
        awaited->name = arena_string(in->pool, name);
    rule->check = awaited;
    return (awaited && awaited->name) || fault_out_of_memory(in->error);
}

static bool find_check(settings_reader *in, const value *written, const registry *known,
                       policy_rule *rule)
{
    suggestion hint = {0};
    if (!settings_name(in, written, "check", &hint.typed))
        return false;
    rule->check = registry_find_check(known, hint.typed);
    if (rule->check || known->awaits_plugins)
        return rule->check || await_check(in, hint.typed, rule);
    for (const check_spec *const *check = known->checks; *check; check++)
        suggestion_offer(&hint, span_of((*check)->name));
    settings_fail(in, value_get(written, SPAN("check")), "unknown check %s%s",
                  text_quote(hint.typed).text, suggestion_or_choices(&hint).text);
    in->error->kind = FAULT_NEEDS_PLUGIN;
    return false;
}

static bool check_param_names(settings_reader *in, const value *params, const check_spec *check)
{
    if (params && params->kind != VALUE_OBJECT)
        return settings_wrong_type(in, "params", params, "a table");
    for (size_t i = 0; params && check->params && i < value_length(params); i++) {
        const value *key = value_key_at(params, i);
        suggestion hint = {.typed = value_span(key)};
        if (!params_know(check->params, &hint) && !params_know(general_params, &hint))
            return settings_fail(in, key, "%s has no parameter %s%s", check->name,
                                 value_show(key).text, suggestion_or_choices(&hint).text);
    }
    return true;
}

static bool read_scope(settings_reader *in, const value *params, policy_rule *rule)
{
    const value *scope = value_get(params, SPAN("scope"));
    return !scope || params_compile_scope(in, &general_params[0], scope, &rule->scope);
}

static bool read_allow_empty(settings_reader *in, const value *written, const value *params,
                             policy_rule *rule)
{
    const value *on_rule = value_get(written, SPAN("allow_empty"));
    const value *in_params = value_get(params, SPAN("allow_empty"));
    if (!settings_flag(in, written, "allow_empty", &rule->allow_empty) ||
        !settings_flag(in, params, "allow_empty", &rule->allow_empty))
        return false;
    return !on_rule || !in_params || on_rule->kind == in_params->kind ||
           settings_fail(in, on_rule,
                         "allow_empty differs between the rule and its params; keep one");
}

static bool find_on_rule_or_in_params(settings_reader *in, const value *written,
                                      const value *params, const char *key, const value **found)
{
    const value *on_rule = value_get(written, span_of(key));
    const value *in_params = value_get(params, span_of(key));
    *found = on_rule ? on_rule : in_params;
    return !on_rule || !in_params ||
           settings_fail(in, on_rule, "%s is on the rule and in its params; keep one", key);
}

/* A plugin may have a parameter `where` of its own. If that is no expression it narrows nothing,
 * which can only make the rule stricter. */
static bool read_where_of_plugin(settings_reader *in, const value *params, policy_rule *rule)
{
    return rule->where ||
           settings_expression(in, "where", value_get(params, SPAN("where")), &rule->where) ||
           in->error->kind != FAULT_OUT_OF_MEMORY;
}

static bool read_brief(settings_reader *in, const value *written, policy_rule *rule)
{
    const value *given = value_get(written, SPAN("brief"));
    rule->is_unbriefed = value_is(given, VALUE_FALSE);
    return rule->is_unbriefed || settings_template(in, "brief", given, &rule->brief);
}

static bool read_expressions(settings_reader *in, const value *written, const value *params,
                             policy_rule *rule)
{
    const value *ours = rule->check->params ? params : NULL;
    const value *found;
    return find_on_rule_or_in_params(in, written, ours, "where", &found) &&
           settings_expression(in, "where", found, &rule->where) &&
           find_on_rule_or_in_params(in, written, ours, "needs", &found) &&
           settings_expression(in, "needs", found, &rule->needs) &&
           find_on_rule_or_in_params(in, written, ours, "message", &found) &&
           settings_template(in, "message", found, &rule->message) &&
           settings_expression(in, "points_at", value_get(written, SPAN("points_at")),
                               &rule->points_at) &&
           settings_expression(in, "offenders", value_get(written, SPAN("offenders")),
                               &rule->offenders) &&
           settings_template(in, "showing", value_get(written, SPAN("showing")), &rule->showing) &&
           read_brief(in, written, rule) && (ours || read_where_of_plugin(in, params, rule));
}

typedef struct {
    check_setup setup;
    const settings_reader *in;
} rule_setup;

static const char *find_origin(const check_setup *setup, const value *given)
{
    return settings_origin(((const rule_setup *)setup)->in, given);
}

static bool read_params(settings_reader *in, const value *written, policy_rule *rule)
{
    const value *params = value_get(written, SPAN("params"));
    if (!check_param_names(in, params, rule->check) || !read_scope(in, params, rule) ||
        !read_allow_empty(in, written, params, rule) ||
        !read_expressions(in, written, params, rule))
        return false;
    param *compiled = params_compile(in, rule->check->params, params, written);
    rule->params = compiled;
    if (!compiled || !rule->check->prepare)
        return compiled != NULL;
    rule_setup ours = {{&rule->scope, in->pool, in->files, in->error, in->errata,
                        params ? params : written, find_origin},
                       in};
    return rule->check->prepare(compiled, &ours.setup) || settings_point_at(in, ours.setup.culprit);
}

static bool describe(settings_reader *in, policy_rule *rule)
{
    buffer text = {0};
    if (rule->check->describe)
        rule->check->describe(rule->params, &text);
    rule->when_ok = (span){arena_string(in->pool, buffer_span(&text)), text.length};
    bool ok = rule->when_ok.bytes && !text.failed;
    buffer_free(&text);
    return ok || fault_out_of_memory(in->error);
}

static bool claim_id(settings_reader *in, const value *id, hash_map *taken)
{
    const void **slot = hash_map_slot(taken, value_span(id));
    if (!slot)
        return fault_out_of_memory(in->error);
    const value *first = *slot;
    *slot = id;
    return !first || settings_fail(in, id, "this id is already used on line %u; ids must be unique",
                                   settings_position(in, first).line);
}

static bool read_identity(settings_reader *in, const value *written, hash_map *taken_ids,
                          policy_rule *rule)
{
    const value *id = value_get(written, SPAN("id"));
    if (!settings_check_keys(in, "a rule", written, rule_keys) ||
        !settings_name(in, written, "id", &rule->id) || !claim_id(in, id, taken_ids))
        return false;
    rule->written = written;
    rule->origin = settings_origin(in, id);
    rule->changed_in = settings_origin(in, written);
    return true;
}

/* Refuses a rule that has no check. It can only have been meant to change an inherited rule, so its
 * id is probably misspelt. */
static bool check_is_whole(settings_reader *in, const value *written, bool is_enabled,
                           const policy *result)
{
    if (value_get(written, SPAN("check")) || (is_enabled && !in->parent_count))
        return true;
    const value *id = value_get(written, SPAN("id"));
    suggestion hint = {.typed = value_span(id)};
    for (size_t i = 0; i < result->rule_count; i++)
        suggestion_offer(&hint, result->rules[i].id);
    return settings_fail(in, id, "check is missing, and no inherited rule has this id%s",
                         suggestion_nearest(&hint).text);
}

static bool compile_rule(settings_reader *in, const value *written, const registry *known,
                         policy_rule *rule)
{
    bool ok = settings_note(in, written, "description", &rule->description) &&
              settings_note(in, written, "needs_message", &rule->needs_message) &&
              settings_flag(in, written, "null_is_absent", &rule->null_is_absent) &&
              settings_flag(in, written, "plain_words", &rule->has_plain_words);
    rule->has_plain_words &= rule->description.length > 0;
    in->expressions->hides_source = rule->has_plain_words;
    ok = ok && read_view(in, written, rule) && read_severity(in, written, rule) &&
         find_check(in, written, known, rule) && read_params(in, written, rule) &&
         describe(in, rule);
    in->expressions->hides_source = false;
    return ok;
}

static bool add_rule(settings_reader *in, const value *written, const registry *known,
                     hash_map *taken_ids, policy_rule *rule, policy *result)
{
    bool is_enabled = true;
    if (!read_identity(in, written, taken_ids, rule) ||
        !settings_flag(in, written, "enabled", &is_enabled) ||
        !check_is_whole(in, written, is_enabled, result))
        return false;
    result->rule_count += is_enabled;
    return !is_enabled || compile_rule(in, written, known, rule);
}

static bool blame_rule(settings_reader *in, const value *written, size_t index)
{
    const value *id = value_get(written, SPAN("id"));
    if (value_is(id, VALUE_TEXT) && !value_is_empty(id))
        return fault_add_context(in->error, "rule %s", value_show_bare(id).text);
    return fault_add_context(in->error, "rule number %zu", index + 1);
}

bool rules_compile(settings_reader *in, const value *root, const registry *known, policy *result)
{
    const value *list = value_get(root, SPAN("rule"));
    if (!list || value_length(list) == 0)
        return result->shape || settings_fail(in, list ? list : root,
                                              "the policy has no rule; add a [[rule]] table");
    policy_rule *rules = arena_zeroed(in->pool, value_length(list), sizeof *rules);
    hash_map taken_ids;
    if (!rules || !hash_map_init(&taken_ids, in->pool, value_length(list)))
        return fault_out_of_memory(in->error);
    result->rules = rules;
    for (size_t i = 0; i < value_length(list); i++)
        if (!add_rule(in, value_item(list, i), known, &taken_ids, &rules[result->rule_count],
                      result))
            return blame_rule(in, value_item(list, i), i);
    return result->rule_count || settings_fail(in, list, "every rule of the policy is disabled");
}
