#include "gate/report/html_summary.h"

#include "gate/report/html_parts.h"
#include "gate/report/html_rules.h"
#include "gate/report/html_scorecard.h"
#include "gate/report/markup.h"

enum { MOST_WITH_MESSAGES = 6 };

const char *summary_reservation(const rule_tally *tally, bool has_overdue)
{
    scorecard_counts points = scorecard_count(tally);
    if (tally->counts[GRADE_WAIVED])
        return tally->counts[GRADE_WARN] ? "Passes, with warnings and waivers"
                                         : "Passes, with waivers";
    if (tally->counts[GRADE_WARN])
        return "Passes, with warnings";
    if (points.is_present && points.missed)
        return "Passes, but misses DCMA points";
    if (has_overdue)
        return "Passes, but actions are overdue";
    if (tally->counts[GRADE_NOT_ASSESSED] || (points.is_present && points.unassessed))
        return "Passes, but was not fully assessed";
    return NULL;
}

static void add_points(buffer *out, scorecard_counts points)
{
    if (points.unassessed == DCMA_POINTS) {
        buffer_add_string(out, "None of the 14 DCMA points could be assessed. ");
        return;
    }
    if (points.missed)
        buffer_printf(out, "It misses %zu of the 14 DCMA points and meets %zu", points.missed,
                      points.met);
    else
        buffer_printf(out, "It meets %zu of the 14 DCMA points", points.met);
    if (points.unassessed)
        buffer_printf(out, "; the other %zu could not be assessed", points.unassessed);
    buffer_add_string(out, ". ");
}

/* Counts the findings of a grade, without those that the scorecard tells of. Findings that block
 * are always counted. */
static size_t count_beside_points(const rule_tally *tally, grade level, bool has_points)
{
    size_t count = tally->counts[level];
    for (const rule_group *group = tally->first; group; group = group->next)
        if (has_points && level > GRADE_FAIL && scorecard_has(group))
            count -= group->counts[level];
    return count;
}

void summary_add_reason(buffer *out, const rule_tally *tally, bool has_reservation)
{
    static const grade told[] = {GRADE_ERROR,        GRADE_FAIL,   GRADE_WARN,
                                 GRADE_NOT_ASSESSED, GRADE_WAIVED, GRADE_PASS};
    scorecard_counts points = scorecard_count(tally);
    if (points.is_present)
        add_points(out, points);
    size_t start = out->length;
    for (size_t i = 0; i < COUNT_OF(told) - points.is_present; i++) {
        size_t count = count_beside_points(tally, told[i], points.is_present);
        if (!count)
            continue;
        buffer_add_string(out, out->length > start ? ", "
                               : points.is_present ? "It also has "
                                                   : "");
        html_add_grade_count(out, told[i], count);
    }
    buffer_add_string(out, out->length > start ? ". " : "");
    if (has_reservation)
        buffer_add_string(out, "Nothing blocks it, but look before you sign it off.");
}

/* Where to look */

typedef struct {
    const section_source *source;
    grade from, to;
    bool has_points;
} lookout;

static bool is_listed(lookout part, const rule_group *group, grade level)
{
    return group->counts[level] && !(part.has_points && scorecard_has(group));
}

static size_t count_listed(lookout part)
{
    size_t count = 0;
    for (grade level = part.from; level <= part.to; level++)
        for (const rule_group *group = part.source->tally->first; group; group = group->next)
            count += is_listed(part, group, level);
    return count;
}

/* Adds the text of the link to a card. A lone finding is known by its row or its place, but not by
 * a line of an export, which a scheduler never sees. */
static void add_link_text(buffer *out, const section_source *source, const rule_group *group,
                          grade level)
{
    const kept_finding *first = group->first[level];
    size_t start = out->length;
    if (group->offender_counts[level])
        markup_add_count(out, group->offender_counts[level], "item");
    else if (first && group->counts[level] == 1 && first->row_name.length && !source->is_sheet)
        buffer_add(out, first->row_name);
    else if (first && group->counts[level] == 1 && !source->is_export)
        html_add_place(out, source, first);
    if (out->length == start)
        markup_add_count(out, group->counts[level], "finding");
}

static void add_entry(buffer *out, const section_source *source, const rule_group *group,
                      grade level, bool has_message)
{
    buffer_add_string(out, "<tr><td>");
    html_add_grade_badge(out, level);
    buffer_add_string(out, "</td><td>");
    html_add_title(out, group);
    if (has_message && group->first[level]) {
        buffer_add_string(out, "<small class=\"sentence\">");
        buffer_add_string(out, group->counts[level] > 1 ? "The first: " : "");
        html_add_message(out, source, group, level, group->first[level]);
        buffer_add_string(out, "</small>");
    }
    buffer_add_string(out, "</td><td>");
    html_begin_card_link(out, source, group, level);
    add_link_text(out, source, group, level);
    buffer_add_string(out, "</a>");
    if (source->is_sheet && group->counts[level] == 1 && group->first[level] &&
        group->first[level]->row_name.length) {
        buffer_add_string(out, " <small>");
        buffer_add(out, group->first[level]->row_name);
        buffer_add_string(out, "</small>");
    }
    buffer_add_string(out, "</td></tr>\n");
}

/* Returns whether there was anything to list. */
static bool add_lookout(buffer *out, const char *heading, lookout part)
{
    size_t count = count_listed(part);
    if (!count)
        return false;
    buffer_printf(out,
                  "<h2>%s</h2><table class=\"lookout\"><thead><tr><th>Result</th>"
                  "<th>What should hold</th><th>Look at</th></tr></thead><tbody>\n",
                  heading);
    bool has_messages = count <= MOST_WITH_MESSAGES && !(part.has_points && part.to == GRADE_FAIL);
    for (grade level = part.from; level <= part.to; level++)
        for (const rule_group *group = part.source->tally->first; group; group = group->next)
            if (is_listed(part, group, level))
                add_entry(out, part.source, group, level, has_messages);
    buffer_add_string(out, "</tbody></table>\n");
    return true;
}

void html_add_summary(buffer *out, const section_source *source, span figures)
{
    buffer_add_string(out, "<div class=\"summary\">");
    if (figures.length) {
        buffer_add_string(out, "<dl class=\"figures\">");
        buffer_add(out, figures);
        buffer_add_string(out, "</dl>\n");
    }
    buffer_add_string(out, "<div>");
    if (scorecard_count(source->tally).is_present) {
        add_lookout(out, "What blocks it", (lookout){source, GRADE_ERROR, GRADE_FAIL, true});
        html_add_scorecard(out, source);
        add_lookout(out, "Where else to look", (lookout){source, GRADE_WARN, GRADE_WAIVED, true});
    } else if (!add_lookout(out, "Where to look",
                            (lookout){source, GRADE_ERROR, GRADE_WAIVED, false})) {
        buffer_add_string(out, "<h2>Where to look</h2><p class=\"lead\">No rule has a failure or a "
                               "warning.</p>");
    }
    buffer_add_string(out, "</div></div>\n");
}
