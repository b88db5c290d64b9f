/* The portfolio as a table on a page. Each cell says in `data-label` what it is, since a phone has
 * no room for columns and shows each row as a card. */
#include "gate/report/portfolio.h"

#include "gate/report/html_frame.h"
#include "gate/report/html_parts.h"
#include "gate/report/html_rules.h"
#include "gate/report/markup.h"
#include "gate/report/measure.h"

enum { MOST_RULES = 5 };

typedef struct {
    const portfolio_document *document;
    const html_section *section;
    size_t folder_length; /* of the start that all paths share */
} entry;

static void add_name(buffer *out, entry each, const portfolio_project *project)
{
    buffer_printf(out, "<tr><th scope=\"row\"><a href=\"#document-%zu\">", each.section->number);
    markup_add_string(out, frame_name(each.document->path.bytes + each.folder_length).text);
    buffer_add_string(out, "</a>");
    markup_wrap(out, "<small>", project->schedule.name, "</small>");
}

/* With DCMA's points */

static void add_point_headings(buffer *out, const portfolio *all)
{
    buffer_add_string(out, "<table class=\"portfolio points\"><thead><tr><th scope=\"col\">Project"
                           "</th><th scope=\"col\">Finish</th><th scope=\"col\">Slip</th>");
    for (int point = 1; point <= DCMA_POINTS; point++) {
        const point_score *limit = &all->limits[point - 1];
        buffer_printf(out, "<th scope=\"col\" class=\"point\"><span><b>%d</b> %s <small>", point,
                      scorecard_point_name(point));
        if (limit->has_measure)
            measure_add_limit(out, &limit->measure);
        buffer_add_string(out, "</small></span></th>");
    }
    buffer_add_string(out, "</tr></thead><tbody>\n");
}

static void add_point(buffer *out, const point_score *score, int point)
{
    const char *colour = score->is_assessed ? "met" : "unknown";
    if (point_is_missed(score))
        colour = score->level == GRADE_FAIL ? "missed fail" : "missed warn";
    buffer_printf(out, "<td class=\"point %s\" data-label=\"%d %s\">", colour, point,
                  scorecard_point_name(point));
    point_add_figure(out, score);
    if (!score->is_assessed)
        buffer_add_string(out, "&ndash;<span class=\"spoken\"> not assessed</span>");
    else if (score->has_measure && point_is_missed(score))
        buffer_add_string(out, "<span class=\"spoken\"> missed</span>");
    buffer_add_string(out, "</td>");
}

static void add_dates(buffer *out, const timeline_project *project)
{
    int64_t slip = project_slip(project);
    buffer_add_string(out, "<td class=\"date\" data-label=\"Finish\">");
    html_add_day_or(out, project->finish, "Not known");
    buffer_printf(out, "</td><td class=\"date %s\" data-label=\"Slip\">",
                  slip > 0 ? "missed warn" : "");
    if (project_has_slip(project))
        html_add_slip(out, slip);
    else
        buffer_add_string(out, "<i>No baseline</i>");
    buffer_add_string(out, "</td>");
}

/* The points have their cells, so this names the other rules that block or warn. */
static void add_other_rules(buffer *out, entry each)
{
    size_t count = 0;
    if (each.document->result != VERDICT_PASS) {
        buffer_add_byte(out, ' ');
        frame_add_verdict_badge(out, each.section);
    }
    for (const unmet_rule *rule = each.document->unmet; rule; rule = rule->next)
        if (!rule->is_point && rule->level != GRADE_ERROR && count++ < MOST_RULES) {
            buffer_printf(out, " <small class=\"rule %s\">", grade_class(rule->level));
            markup_add(out, rule->id);
            buffer_add_string(out, "</small>");
        }
    if (count > MOST_RULES)
        buffer_printf(out, " <small class=\"rule\">and %zu more</small>", count - MOST_RULES);
}

static void add_project_row(buffer *out, entry each, const portfolio_project *project)
{
    add_name(out, each, project);
    add_other_rules(out, each);
    buffer_add_string(out, "</th>");
    if (each.document->result == VERDICT_ERROR) {
        buffer_printf(out, "<td class=\"why\" colspan=\"%d\">", DCMA_POINTS + 2);
        markup_add_string(out, text_show(each.document->error).text);
        buffer_add_string(out, "</td>");
    } else {
        add_dates(out, &project->schedule);
        for (int point = 1; point <= DCMA_POINTS; point++)
            add_point(out, &project->points[point - 1], point);
    }
    buffer_add_string(out, "</tr>\n");
}

/* With any other rules */

/* A document that could not be checked does not have "0 failures". */
static void add_count(buffer *out, const char *label, const portfolio_document *document,
                      grade level)
{
    size_t count = document->counts[level];
    buffer_printf(out, "<td class=\"count\" data-label=\"%s\">", label);
    if (count || document->result != VERDICT_ERROR)
        markup_add_number(out, count);
    else
        buffer_add_string(out, "&ndash;");
    buffer_add_string(out, "</td>");
}

static void add_unmet(buffer *out, const portfolio_document *document)
{
    size_t count = 0;
    markup_wrap(out, "<p>", span_of(text_show(document->error).text), "</p>");
    for (const unmet_rule *rule = document->unmet; rule; rule = rule->next) {
        if (rule->level == GRADE_ERROR || count++ >= MOST_RULES)
            continue;
        buffer_printf(out, "<p><small class=\"rule %s\">%s</small> ", grade_class(rule->level),
                      grade_label(rule->level));
        markup_wrap(out, "", rule->description, " ");
        markup_wrap(out, "<i>", rule->id, "");
        if (rule->count > 1) {
            buffer_add_string(out, ", ");
            markup_add_count(out, rule->count, "time");
        }
        buffer_add_string(out, "</i></p>");
    }
    if (count > MOST_RULES)
        buffer_printf(out, "<p><i>and %zu more</i></p>", count - MOST_RULES);
    buffer_add_string(out, document->unmet ? "" : "<i>None</i>");
}

static void add_document_row(buffer *out, entry each)
{
    add_name(out, each, each.document->projects);
    buffer_add_string(out, "</th><td class=\"result\">");
    frame_add_verdict_badge(out, each.section);
    buffer_add_string(out, "</td>");
    add_count(out, "Failures", each.document, GRADE_FAIL);
    add_count(out, "Warnings", each.document, GRADE_WARN);
    buffer_add_string(out, "<td class=\"why\" data-label=\"Rules not met\">");
    add_unmet(out, each.document);
    buffer_add_string(out, "</td></tr>\n");
}

/* The whole */

static void add_rows(buffer *out, const portfolio *all, entry each)
{
    if (!all->has_points) {
        add_document_row(out, each);
        return;
    }
    for (const portfolio_project *own = each.document->projects; own; own = own->next)
        add_project_row(out, each, own);
}

/* The length of the folder that all paths share. The table leaves it out for room, and the sections
 * have the whole paths. */
static size_t shared_folder_length(const portfolio *all)
{
    span first = all->first ? all->first->path : SPAN("");
    size_t length = first.length;
    for (const portfolio_document *each = all->first; each; each = each->next)
        while (length && (first.bytes[length - 1] != '/' || length >= each->path.length ||
                          !span_starts_with(each->path, (span){first.bytes, length})))
            length--;
    return length;
}

static void add_legend(buffer *out, const portfolio *all)
{
    bool has_stars = false;
    for (const portfolio_document *each = all->first; each; each = each->next)
        for (size_t i = 0; i < DCMA_POINTS; i++)
            has_stars |= each->projects->points[i].is_of_file;
    buffer_add_string(out, "<p class=\"lead\">A figure that is bold and shaded misses its limit. A "
                           "dash is a point that could not be assessed. The slip is in calendar "
                           "days.");
    if (has_stars)
        buffer_add_string(out, " A star marks a test that was run once for all the projects of a "
                               "file.");
    buffer_add_string(out, "</p>\n");
}

void portfolio_write_html(output *out, const portfolio *self, const html_section *sections)
{
    buffer *text = &out->pending;
    size_t folder = shared_folder_length(self);
    if (self->has_points)
        add_point_headings(text, self);
    else
        buffer_add_string(text, "<table class=\"portfolio\"><thead><tr><th scope=\"col\">Document"
                                "</th><th scope=\"col\">Verdict</th><th scope=\"col\">Failures</th>"
                                "<th scope=\"col\">Warnings</th><th scope=\"col\">Rules not met"
                                "</th></tr></thead><tbody>\n");
    for (verdict result = VERDICT_ERROR; result <= VERDICT_PASS; result++)
        for (entry each = {self->first, sections, folder}; each.document && each.section;
             each = (entry){each.document->next, each.section->next, folder})
            if (each.document->result == result) {
                add_rows(text, self, each);
                output_flush_if_full(out);
            }
    buffer_add_string(text, "</tbody></table>\n");
    if (self->has_points)
        add_legend(text, self);
}
