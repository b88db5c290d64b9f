#include "gate/report/html_rules.h"

#include "base/pieces.h"
#include "gate/report/html_parts.h"
#include "gate/report/html_prose.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "gate/report/measure.h"

static bool is_only_code(const policy_rule *rule)
{
    if (!rule || rule->description.length || !rule->check->params)
        return false;
    for (size_t i = 0; rule->check->params[i].name; i++) {
        param_type type = rule->check->params[i].type;
        if (rule->params[i].given && (type == PARAM_EXPRESSION || type == PARAM_PATTERN))
            return true;
    }
    return false;
}

bool group_has_title(const rule_group *group)
{
    return group->description.length && !is_only_code(group->rule);
}

void html_add_title(buffer *out, const rule_group *group)
{
    markup_add(out, group_has_title(group) ? group->description : group->id);
}

span group_short_name(const rule_group *group)
{
    enum { MOST_IN_A_NAME = 30 };
    span rest = group_has_title(group) ? group->description : SPAN("");
    span name = span_take_until(&rest, ':');
    return rest.length && name.length <= MOST_IN_A_NAME ? name : SPAN("");
}

void html_add_short_title(buffer *out, const rule_group *group)
{
    span whole = group_has_title(group) ? group->description : group->id;
    if (group_short_name(group).length)
        markup_add(out, group_short_name(group));
    else
        markup_wrap(out, "against the rule &ldquo;", span_of(text_show(whole).text), "&rdquo;");
}

const value *group_param(const rule_group *group, const char *name)
{
    const param_spec *specs = group->rule ? group->rule->check->params : NULL;
    for (size_t i = 0; specs && specs[i].name; i++)
        if (strcmp(specs[i].name, name) == 0)
            return group->rule->params[i].given;
    return NULL;
}

void html_add_terms(buffer *out, const finding_measure *measure)
{
    html_add_decimal(out, NULL, decimal_trimmed(decimal_rounded(measure->part, 2)));
    buffer_add_string(out, measure->is_share ? " of " : " / ");
    html_add_decimal(out, NULL, decimal_trimmed(decimal_rounded(measure->whole, 2)));
}

static void add_measure(buffer *out, const value *saying, const finding_measure *measure)
{
    markup_wrap(out, "", measure->group, ": ");
    if (!measure->is_share)
        markup_wrap(out, "", value_span(saying), " is ");
    html_add_terms(out, measure);
    if (measure->is_share)
        markup_wrap(out, " ", value_span(saying), "");
    buffer_add_string(out, measure->is_share ? " (" : " = ");
    measure_add_figure(out, measure);
    buffer_add_string(out, measure->is_share ? "). Allowed: " : ". Allowed: ");
    measure_add_limit(out, measure);
    buffer_add_byte(out, '.');
}

/* A waiver, even one that has expired, adds to the message, so that is then shown whole. */
void html_add_message(buffer *out, const section_source *source, const rule_group *group,
                      grade level, const kept_finding *kept)
{
    const value *saying = group_param(group, "saying");
    if (kept->measure && kept->offender_count && value_is(saying, VALUE_TEXT) &&
        !group->rule->message && level != GRADE_WAIVED &&
        !span_holds(kept->message, SPAN("[its waiver")))
        add_measure(out, saying, kept->measure);
    else
        html_add_prose(out, kept->message, source->has_raw_amounts);
}

/* A rule with one finding, such as a share, has its measure in the message. */
static void add_result(buffer *out, const section_source *source, const rule_group *group,
                       grade level)
{
    size_t total = group_total(group);
    const kept_finding *only = total == 1 ? group->first[level] : NULL;
    if (only && !span_equals(only->message, group->description) &&
        !(group->rule && span_equals(only->message, group->rule->when_ok))) {
        buffer_add_string(out, "<small class=\"sentence\">");
        html_add_message(out, source, group, level, only);
        buffer_add_string(out, "</small>");
    } else if (total > 1 && group->rule) {
        buffer_add_string(out, "<small>");
        markup_add_number(out, group->counts[GRADE_PASS]);
        buffer_add_string(out, " of ");
        markup_add_count(out, total, "check");
        buffer_add_string(out, " passed</small>");
    }
}

static void add_rule(buffer *out, const section_source *source, const rule_group *group,
                     grade level)
{
    markup_wrap(out, "<tr><th scope=\"row\">", group->id, "</th><td>");
    if (group_has_title(group))
        html_add_title(out, group);
    add_result(out, source, group, level);
    buffer_add_string(out, "</td><td>");
    html_add_grade_badge(out, level);
    buffer_add_string(out, "</td></tr>\n");
}

static void add_idle_rules(buffer *out, const rule_tally *tally)
{
    size_t start = out->length;
    for (const rule_group *group = tally->first; group; group = group->next)
        if (group_grade(group) == GRADE_COUNT)
            markup_wrap(out,
                        out->length > start ? ", "
                                            : "<p class=\"lead\">Did not apply to this document: ",
                        group->id, "");
    buffer_add_string(out, out->length > start ? ".</p>\n" : "");
}

void html_add_every_rule(buffer *out, const section_source *source)
{
    const rule_tally *tally = source->tally;
    if (!tally->was_evaluated) {
        buffer_add_string(out, "<p class=\"lead\">No rule was checked.</p>\n");
        return;
    }
    buffer_add_string(out, "<h2>Every rule</h2><table class=\"scores\"><thead><tr><th>Id</th>"
                           "<th>Rule</th><th>Result</th></tr></thead><tbody>\n");
    for (const rule_group *group = tally->first; group; group = group->next) {
        grade level = group_grade(group);
        if (level != GRADE_COUNT && (group->rule || level != GRADE_NOTE))
            add_rule(out, source, group, level);
    }
    buffer_add_string(out, "</tbody></table>\n");
    add_idle_rules(out, tally);
}
