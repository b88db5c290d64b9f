/* `vetbox explain`: a compiled policy in words, for whoever reviews it. */
#include "command.h"

#include "formats/json_writer.h"
#include "gate/policy/waivers.h"
#include "gate/validate/loaded_policy.h"
#include "model/show.h"

static void add_heading(buffer *out, const policy *rules)
{
    buffer_printf(out, "policy %s (domain=%s, gate=%s", text_show(rules->name).text,
                  text_show(rules->domain).text, gate_name(rules->gate));
    if (rules->version.length)
        buffer_printf(out, ", v%s", text_show(rules->version).text);
    buffer_add_string(out, ")\n");
    if (rules->description.length) {
        buffer_add_string(out, "  ");
        text_add_escaped(out, rules->description);
        buffer_add_byte(out, '\n');
    }
}

static void add_json(buffer *out, const value *node)
{
    buffer json = {0};
    json_add_value(&json, node);
    text_add_escaped(out, buffer_span(&json));
    out->failed |= json.failed;
    buffer_free(&json);
}

static void add_members(buffer *out, const char *prefix, const value *members)
{
    for (size_t i = 0; members && i < value_length(members); i++) {
        buffer_printf(out, "%s%s = ", prefix, value_show_bare(value_key_at(members, i)).text);
        add_json(out, value_member_at(members, i));
        buffer_add_byte(out, '\n');
    }
}

static void add_inputs(buffer *out, const policy *rules)
{
    const value *parent = value_get(value_get(rules->tree, SPAN("policy")), SPAN("extends"));
    size_t count = value_is(parent, VALUE_LIST) ? value_length(parent) : parent != NULL;
    for (size_t i = 0; i < count; i++)
        buffer_printf(
            out, "%s%s%s", i ? ", " : "  extends ",
            value_show_bare(parent->kind == VALUE_LIST ? value_item(parent, i) : parent).text,
            i + 1 == count ? "\n" : "");
    if (rules->is_as_of_today || rules->as_of.is_valid)
        buffer_printf(out, "  as of %s\n",
                      rules->is_as_of_today ? "today" : moment_show(rules->as_of).text);
    else if (rules->needs_as_of)
        buffer_add_string(out, "  needs --as-of YYYY-MM-DD\n");
    add_members(out, "  vars.", rules->vars);
    add_members(out, "  refs.", value_get(rules->tree, SPAN("refs")));
}

static void add_clause(buffer *out, const char *words, const expr *clause)
{
    if (clause) {
        buffer_add_string(out, words);
        expr_add_source(out, clause);
    }
}

static shown show_origin(const char *origin)
{
    return text_show(span_of(*origin ? origin : "this policy"));
}

static void add_origin(buffer *out, const policy_rule *rule)
{
    buffer_printf(out, "%37sfrom %s", "", show_origin(rule->origin).text);
    if (strcmp(rule->origin, rule->changed_in) != 0)
        buffer_printf(out, ", changed in %s", show_origin(rule->changed_in).text);
    buffer_add_byte(out, '\n');
}

/* Adds a rule's description, which is only its author's word, and below that what the rule does. */
static void add_rule(buffer *out, const policy_rule *rule)
{
    buffer_printf(out, "  %-12s [%s] %-14s ", text_show(rule->id).text,
                  severity_name(rule->severity), rule->check->name);
    if (rule->description.length) {
        text_add_escaped(out, rule->description);
        buffer_printf(out, "\n%37s", "");
    }
    if (rule->sees)
        buffer_printf(out, "in %s, ", rule->sees->name);
    buffer_printf(out, "at %s%s", rule->scope.count ? rule->scope.name : "the root",
                  rule->allow_empty ? ", if any" : "");
    buffer_add_string(out, rule->null_is_absent ? ", null as absent" : "");
    add_clause(out, ", where ", rule->where);
    add_clause(out, ", assessed only if ", rule->needs);
    buffer_add_string(out, ": ");
    if (rule->check->params)
        text_add_escaped(out, rule->when_ok);
    else
        buffer_add_string(out, "as a plugin decides");
    if (!rule->check->params && rule->params->given) {
        buffer_add_string(out, ", given ");
        add_json(out, rule->params->given);
    }
    buffer_add_byte(out, '\n');
}

static void add_rules(buffer *out, const policy *rules)
{
    bool inherits = value_get(value_get(rules->tree, SPAN("policy")), SPAN("extends"));
    for (size_t i = 0; i < rules->rule_count; i++) {
        add_rule(out, &rules->rules[i]);
        if (inherits)
            add_origin(out, &rules->rules[i]);
    }
    const value *written = value_get(rules->tree, SPAN("rule"));
    for (size_t i = 0; written && i < value_length(written); i++)
        if (value_is(value_get(value_item(written, i), SPAN("enabled")), VALUE_FALSE))
            buffer_printf(out, "  %-12s disabled\n",
                          value_show_bare(value_get(value_item(written, i), SPAN("id"))).text);
}

static void add_auditor(buffer *out, const policy_auditor *auditor)
{
    const auditor_spec *spec = auditor->spec;
    buffer_printf(out, "  auditor %s: ", spec->name);
    text_add_escaped(out, span_of(spec->summary ? spec->summary : "from a plugin"));
    buffer_add_byte(out, '\n');
    if (!spec->params)
        add_members(out, "    ", auditor->params->given);
    for (size_t i = 0; spec->params && spec->params[i].name; i++) {
        if (!auditor->params[i].given)
            continue;
        buffer_printf(out, "    %s = ", spec->params[i].name);
        add_json(out, auditor->params[i].given);
        buffer_add_byte(out, '\n');
    }
}

static void add_waiver(buffer *out, const policy_waiver *waiver)
{
    buffer_printf(out, "  waiver of %s", text_show(waiver->rule_id).text);
    add_clause(out, " where ", waiver->where);
    buffer_printf(out, " until %s: ", moment_show(waiver->expires).text);
    waiver_add_terms(out, waiver);
    buffer_add_byte(out, '\n');
}

/* Shows a section of the policy as it is written. */
static void add_section(buffer *out, const policy *rules, const char *name)
{
    const value *settings = value_get(rules->tree, span_of(name));
    for (size_t i = 0; settings && i < value_length(settings); i++) {
        const value *key = value_key_at(settings, i);
        const value *setting = value_member_at(settings, i);
        buffer_printf(out, "  %s.%s%s", name, value_show_bare(key).text,
                      setting->kind == VALUE_OBJECT ? ":\n" : " = ");
        if (setting->kind == VALUE_OBJECT) {
            add_members(out, "    ", setting);
        } else {
            add_json(out, setting);
            buffer_add_byte(out, '\n');
        }
    }
}

static void add_policy(buffer *out, const policy *rules)
{
    add_heading(out, rules);
    add_inputs(out, rules);
    add_section(out, rules, "shape");
    add_rules(out, rules);
    for (size_t i = 0; i < rules->auditor_count; i++)
        add_auditor(out, &rules->auditors[i]);
    if (rules->auditor_count == 0)
        buffer_add_string(out, "  no auditor runs for this domain\n");
    for (size_t i = 0; i < rules->waiver_count; i++)
        add_waiver(out, &rules->waivers[i]);
    /* What the [input] mapping leaves out of a sheet is never judged, so a reviewer must see it. */
    add_section(out, rules, "input");
    for (size_t i = 0; i < rules->probing.free_count; i++) {
        buffer_add_string(out, "  free of the probe: ");
        free_damage_describe(out, &rules->probing.free[i]);
        buffer_add_byte(out, '\n');
    }
}

static exit_code run(const arguments *given, console *io)
{
    loaded_policy loaded;
    exit_code code = EXIT_PASS;
    if (loaded_policy_start(&loaded, policy_input(given->operands[0]), io->known))
        add_policy(&io->out.pending, &loaded.rules);
    else
        code = console_fault(io, input_label(&loaded.source), &loaded.error);
    loaded_policy_free(&loaded);
    return code;
}

static const option_spec options[] = {{0}};

const command explain_command = {
    .name = "explain",
    .summary = "show what a policy checks",
    .operand = "POLICY",
    .options = options,
    .details = "Shows a policy's name, domain and gate, each rule and where it came from, the\n"
               "auditors that will run, the waivers, and how a spreadsheet is mapped.\n"
               "Exits 2 if the policy does not load, so it also serves to check one.",
    .example = "vetbox explain builtin:schedule",
    .run = run,
};
