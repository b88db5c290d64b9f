/* Each rule in words, with its limits. */
#include "gate/brief/words.h"

#include "formats/json_writer.h"
#include "gate/brief/settled.h"
#include "gate/checks/checks.h"
#include "gate/expr/tree.h"

/* The settings that follow a rule's words, as in " (max_pct is 5; tolerance is 0.01)". */
typedef struct {
    buffer *out;
    const value *shown[LIMIT_SHOWN_OFFENDERS];
    size_t count;
} setting_list;

static void add_setting(setting_list *list, span name, const value *given)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->shown[i] == given)
            return;
    if (list->count == COUNT_OF(list->shown))
        return;
    buffer_add_string(list->out, list->count ? "; " : " (");
    list->shown[list->count++] = given;
    text_add_escaped(list->out, name);
    buffer_add_string(list->out, " is ");
    json_add_safe_value(list->out, given);
}

/* Adds the vars that an expression reads. One that picks a format of file is no limit, and a
 * pattern says nothing to a reader of plain words, so those are left out. */
static void add_vars(setting_list *list, const expr *node)
{
    if (node->kind == EXPR_POLICY_VALUE && node->count)
        add_setting(list, node->name, node->policy_value);
    if (node->kind == EXPR_POLICY_VALUE ||
        (node->kind == EXPR_IN && node->operands[0]->kind == EXPR_FORMAT))
        return;
    bool hides_last = node->hides_source && node->kind == EXPR_CALL &&
                      strcmp(node->function->name, "matches") == 0;
    for (size_t i = 0; i + hides_last < node->count; i++)
        add_vars(list, node->operands[i]);
}

/* Whether the rule's check has limits that are worth stating even in plain words. The others say no
 * more than a description and the shape do, or they quote the policy. */
static bool states_limits(const policy_rule *rule)
{
    return rule->check == &range_check || rule->check == &enum_check ||
           rule->check == &max_delta_pct_check;
}

static void add_settings(buffer *out, const policy_rule *rule)
{
    setting_list list = {.out = out};
    bool is_described =
        (!rule->has_plain_words && rule->check != &sum_equals_check) || states_limits(rule);
    for (size_t i = 0; rule->check->params && rule->check->params[i].name; i++) {
        const param_spec *spec = &rule->check->params[i];
        if (spec->type == PARAM_EXPRESSION && rule->params[i].given)
            add_vars(&list, rule->params[i].expression);
        if (spec->type == PARAM_NUMBER && rule->params[i].given && !is_described)
            add_setting(&list, span_of(spec->name), rule->params[i].given);
    }
    if (rule->where)
        add_vars(&list, rule->where);
    buffer_add_string(out, list.count ? ")" : "");
}

/* Adds what the rule really does, after its description, which is only the author's word. */
static void add_what_it_does(buffer *out, outliner *made, const policy_rule *rule)
{
    if (!rule->check->params || (rule->has_plain_words && !states_limits(rule)))
        return;
    bool has_condition = !rule->has_plain_words && settled_truth(made, rule->where) != SETTLED_TRUE;
    buffer_add_string(out, rule->description.length ? ": " : "");
    if (rule->scope.count)
        buffer_printf(out, "in %s, ", rule->scope.name);
    if (has_condition) {
        buffer_add_string(out, "where ");
        expr_add_source(out, rule->where);
        buffer_add_string(out, ", ");
    }
    text_add_escaped(out, rule->when_ok);
}

/* Adds the rule's own `brief`. Returns false, and adds nothing, if that cannot be filled in. */
static bool add_own_words(buffer *out, outliner *made, const policy_rule *rule)
{
    size_t start = out->length;
    expr_run run;
    expr_run_start(&run, made->expressions.inputs);
    run.shows_whole = true;
    bool ok = expr_fill(rule->brief, NULL, NULL, &run, out);
    made->failed |= !ok && run.error.kind == FAULT_OUT_OF_MEMORY;
    out->length = ok ? out->length : start;
    expr_run_free(&run);
    return ok;
}

static void add_rule(buffer *out, outliner *made, const policy_rule *rule)
{
    if (rule->is_unbriefed || rule->severity == SEVERITY_INFO ||
        settled_truth(made, rule->where) == SETTLED_FALSE)
        return;
    bool is_advice = rule->severity == SEVERITY_WARN && made->rules->gate != GATE_STRICT;
    buffer_printf(out, "- %s%s: ", text_show(rule->id).text, is_advice ? ", only a warning" : "");
    if (!rule->brief || !add_own_words(out, made, rule)) {
        text_add_escaped(out, rule->description);
        if (!rule->description.length && !rule->check->params)
            buffer_printf(out, "the check %s", text_show(span_of(rule->check->name)).text);
        add_what_it_does(out, made, rule);
        add_settings(out, rule);
    }
    buffer_add_byte(out, '\n');
}

static void add_auditor(buffer *out, const policy_auditor *auditor)
{
    const auditor_spec *spec = auditor->spec;
    setting_list list = {.out = out};
    buffer_printf(
        out, "- %s: ", text_show(span_of(spec->id_prefix ? spec->id_prefix : spec->name)).text);
    text_add_escaped(out, span_of(spec->summary ? spec->summary : "the checks of a plugin"));
    for (size_t i = 0; spec->params && spec->params[i].name; i++)
        if (auditor->params[i].given && spec->params[i].type != PARAM_FLAG)
            add_setting(&list, span_of(spec->params[i].name), auditor->params[i].given);
    buffer_add_string(out, list.count ? ")\n" : "\n");
}

static void add_reference(buffer *out, const policy_reference *further)
{
    buffer_printf(out, "The rules hold the document against a further one, refs.%s%s",
                  further->name, further->description.length ? ": " : "");
    text_add_escaped(out, further->description);
    buffer_add_byte(out, '\n');
}

void rules_add_words(buffer *out, outliner *made)
{
    const policy *rules = made->rules;
    for (size_t i = 0; i < rules->rule_count; i++)
        add_rule(out, made, &rules->rules[i]);
    for (size_t i = 0; i < rules->auditor_count; i++)
        add_auditor(out, &rules->auditors[i]);
    for (size_t i = 0; i < rules->reference_count; i++)
        add_reference(out, &rules->references[i]);
}
