#include "gate/report/html_scorecard.h"

#include "base/pieces.h"
#include "gate/report/html_parts.h"
#include "gate/report/html_rules.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "gate/report/measure.h"

#include <stdio.h>

enum { CRITICAL_PATH_TEST = 12 };

static const char *const point_names[DCMA_POINTS] = {
    "Missing logic",
    "Leads",
    "Lags",
    "Finish-to-start links",
    "Hard constraints",
    "High float",
    "Negative float",
    "High duration",
    "Invalid dates",
    "Missing resources",
    "Missed tasks",
    "Critical path test",
    "Critical path length index",
    "Baseline execution index",
};

typedef enum { POINT_UNASSESSED, POINT_MISSED, POINT_MET } point_result;

/* Returns the rule for a point, counted from 1, or NULL if the policy lacks it. */
static const rule_group *find_point(const rule_tally *tally, int point)
{
    char id[sizeof "DCMA-" + 12];
    snprintf(id, sizeof id, "DCMA-%02d", point);
    const rule_group *group = tally->failed ? NULL : hash_map_get(&tally->by_id, span_of(id));
    return group && group->rule ? group : NULL;
}

int scorecard_point_of(const rule_group *group)
{
    span id = group->id;
    int64_t point = 0;
    bool is_point = group->rule && span_take(&id, "DCMA-") && id.length == 2 &&
                    span_take_number(&id, &point) && !id.length && point >= 1 &&
                    point <= DCMA_POINTS;
    return is_point ? (int)point : 0;
}

const char *scorecard_point_name(int point)
{
    return point_names[point - 1];
}

bool scorecard_is_measured(const rule_group *group)
{
    return group_param(group, "matching") || group_param(group, "to");
}

/* Whether a measured point lacks its figure: no project has one, or one lacks it and none of the
 * others misses the limit. */
static bool lacks_figure(const rule_group *group, grade level)
{
    return scorecard_is_measured(group) &&
           (!group->measured || (level != GRADE_PASS && !group->missed));
}

static point_result result_of(const rule_group *group)
{
    grade level = group ? group_grade(group) : GRADE_COUNT;
    if (level == GRADE_COUNT || level == GRADE_ERROR || group->unassessed ||
        lacks_figure(group, level))
        return POINT_UNASSESSED;
    return level == GRADE_PASS ? POINT_MET : POINT_MISSED;
}

scorecard_counts scorecard_count(const rule_tally *tally)
{
    size_t results[POINT_MET + 1] = {0};
    size_t present = 0;
    for (int point = 1; point <= DCMA_POINTS; point++) {
        const rule_group *group = find_point(tally, point);
        present += group != NULL;
        results[result_of(group)]++;
    }
    return (scorecard_counts){tally->was_evaluated && present > DCMA_POINTS / 2, results[POINT_MET],
                              results[POINT_MISSED], results[POINT_UNASSESSED]};
}

/* Of several projects, the worst stands for all. */
static void add_measure(buffer *out, const rule_group *group, int point)
{
    point_result result = result_of(group);
    if (result == POINT_UNASSESSED || !group->measured) {
        bool is_tested = result != POINT_UNASSESSED && point == CRITICAL_PATH_TEST;
        buffer_add_string(out, !is_tested            ? "&ndash;"
                               : result == POINT_MET ? "finish moves"
                                                     : "finish lags");
        return;
    }
    const finding_measure *worst = &group->worst;
    buffer_add_string(out, "<b>");
    measure_add_figure(out, worst);
    buffer_add_string(out, "</b> <small>");
    html_add_terms(out, worst);
    if (group->measured > 1 && group->missed)
        markup_wrap(out, " in ", span_of(text_show(worst->group).text), "");
    buffer_add_string(out, "</small>");
}

/* The limit comes from the rule, since a point that was not assessed has no measure. */
static void add_limit(buffer *out, const rule_group *group, int point)
{
    finding_measure limit = {.is_share = group && group_param(group, "matching")};
    if (group) {
        limit.has_min =
            value_to_decimal(group_param(group, limit.is_share ? "min_pct" : "min"), &limit.min);
        limit.has_max =
            value_to_decimal(group_param(group, limit.is_share ? "max_pct" : "max"), &limit.max);
    }
    if (limit.has_min || limit.has_max)
        measure_add_limit(out, &limit);
    else
        buffer_add_string(out, group && point == CRITICAL_PATH_TEST ? "finish moves" : "&ndash;");
}

static void add_result(buffer *out, const rule_group *group)
{
    point_result result = result_of(group);
    grade level = group ? group_grade(group) : GRADE_COUNT;
    if (result == POINT_UNASSESSED)
        html_add_grade_badge(out, GRADE_NOT_ASSESSED);
    else if (result == POINT_MET)
        buffer_add_string(out, "<span class=\"badge pass\">Met</span>");
    else
        buffer_printf(out, "<span class=\"badge %s\">%s</span>",
                      level == GRADE_FAIL ? "fail" : "warn",
                      level == GRADE_WAIVED ? "Missed, waived" : "Missed");
}

static void add_link(buffer *out, const section_source *source, const rule_group *group)
{
    grade level = group ? group_grade(group) : GRADE_COUNT;
    if (level >= GRADE_PASS) {
        if (result_of(group) == POINT_UNASSESSED)
            buffer_printf(out, "<small>%s</small>",
                          group ? "Nothing to count" : "Not in the policy");
        return;
    }
    const value *items = group_param(group, "items");
    bool are_links =
        value_is(items, VALUE_TEXT) && span_holds(value_span(items), SPAN("depends_on"));
    html_begin_card_link(out, source, group, level);
    if (group->offender_counts[level])
        markup_add_count(out, group->offender_counts[level], are_links ? "link" : "task");
    else
        buffer_add_string(out, "Why");
    buffer_add_string(out, "</a>");
}

void html_add_scorecard(buffer *out, const section_source *source)
{
    buffer_add_string(out, "<h2>The DCMA 14 points</h2><table class=\"scorecard\"><thead><tr>"
                           "<th>Point</th><th>Measure</th><th>Limit</th><th>Result</th>"
                           "<th>Look at</th></tr></thead><tbody>\n");
    bool has_several = false;
    for (int point = 1; point <= DCMA_POINTS; point++) {
        const rule_group *group = find_point(source->tally, point);
        has_several |= group && group->measured > 1;
        buffer_printf(out, "<tr><th scope=\"row\"><span>%d</span> %s</th><td>", point,
                      point_names[point - 1]);
        add_measure(out, group, point);
        buffer_add_string(out, "</td><td>");
        add_limit(out, group, point);
        buffer_add_string(out, "</td><td>");
        add_result(out, group);
        buffer_add_string(out, "</td><td>");
        add_link(out, source, group);
        buffer_add_string(out, "</td></tr>\n");
    }
    buffer_add_string(out, "</tbody></table>\n");
    if (has_several)
        buffer_add_string(out, "<p class=\"lead\">Each project is measured by itself, and the "
                               "worst is shown.</p>\n");
}
