/* The chart is a table with the axis in its head, which browsers repeat on each printed page. A
 * broken link is drawn in the row of the task that does not wait, not as an arrow across rows: that
 * stays readable among thousands of tasks, on a phone and over a page break. */
#include "gate/report/chart_gantt.h"

#include "base/civil.h"
#include "gate/report/chart_axis.h"
#include "gate/report/html_parts.h"
#include "gate/report/markup.h"
#include "gate/report/row_fields.h"
#include "gate/schedule/tree_fields.h"

#include <stdlib.h>

enum { MOST_LINKS_SHOWN = 3, ROWS_IN_A_BLOCK = 200 };

/* What a bar may be. The legend has those that occur. */
typedef enum {
    KEY_PLANNED,
    KEY_COMPLETE,
    KEY_PATH,
    KEY_WARNING,
    KEY_FAILURE,
    KEY_BROKEN_LINK,
    KEY_BASELINE,
    KEY_COUNT
} legend_key;

static const struct {
    const char *classes, *label;
} keys[KEY_COUNT] = {
    {"plain", "Planned"}, {"done", "Complete"}, {"plain path", "Longest path"},
    {"warn", "Warning"},  {"fail", "Failure"},  {"clash fail", "Broken or doubtful link"},
    {"base", "Baseline"},
};

typedef struct {
    const chart_source *source;
    const timeline *all;
    int64_t earliest, latest;
    time_axis axis;
    int64_t data_date, data_day; /* the day is NO_DAY unless that is on the axis */
    bool has[KEY_COUNT];
} gantt;

/* Surveying the rows */

static int64_t sort_day(const timeline_task *own)
{
    time_range range = range_is_set(own->dates) ? own->dates : own->baseline;
    return range_is_set(range) ? range.first_day : INT64_MAX;
}

static int by_start(const void *left, const void *right)
{
    const timeline_task *a = *(const timeline_task *const *)left;
    const timeline_task *b = *(const timeline_task *const *)right;
    if (a->project != b->project)
        return a->project < b->project ? -1 : 1;
    if (sort_day(a) != sort_day(b))
        return sort_day(a) < sort_day(b) ? -1 : 1;
    if (a->dates.to != b->dates.to)
        return a->dates.to < b->dates.to ? -1 : 1;
    return (a > b) - (a < b);
}

static void cover(gantt *chart, int64_t time)
{
    chart->earliest = time < chart->earliest ? time : chart->earliest;
    chart->latest = time > chart->latest ? time : chart->latest;
}

static void cover_range(gantt *chart, time_range range)
{
    if (!range_is_set(range))
        return;
    cover(chart, range.from);
    cover(chart, range.to);
}

static legend_key key_of(const gantt *chart, const timeline_task *own)
{
    grade level = rows_grade(chart->source->rows, own->row);
    if (level <= GRADE_WARN)
        return level == GRADE_WARN ? KEY_WARNING : KEY_FAILURE;
    return timeline_task_is_complete(own) ? KEY_COMPLETE : KEY_PLANNED;
}

static bool is_about_link(const row_mark *mark)
{
    return mark->link && mark->level <= GRADE_WARN;
}

static void survey(gantt *chart, const timeline_task *own)
{
    cover_range(chart, own->dates);
    cover_range(chart, own->baseline);
    chart->has[key_of(chart, own)] |= range_is_set(own->dates);
    chart->has[KEY_PATH] |= own->is_on_path;
    chart->has[KEY_BASELINE] |= range_is_set(own->baseline);
    for (const row_mark *mark = rows_marks(chart->source->rows, own->row); mark; mark = mark->next)
        chart->has[KEY_BROKEN_LINK] |=
            is_about_link(mark) && timeline_predecessor(chart->all, mark->link);
}

static void find_data_date(gantt *chart)
{
    const value *written = value_get(chart->source->judged->root, SPAN("data_date"));
    chart->data_day = day_written(written);
    if (chart->data_day == NO_DAY)
        return;
    chart->data_date = moment_parse(value_span(written)).microseconds / MOMENT_SECOND;
    if (chart->data_date <= chart->axis.first || chart->data_date >= chart->axis.last)
        chart->data_day = NO_DAY;
}

/* One row */

static void add_span(buffer *out, const gantt *chart, int64_t from, int64_t to)
{
    int64_t left = axis_place(chart->axis, from < to ? from : to);
    buffer_add_string(out, " style=\"left:");
    chart_add_percent(out, left);
    buffer_add_string(out, ";width:");
    chart_add_percent(out, axis_place(chart->axis, from < to ? to : from) - left);
    buffer_add_string(out, "\"></i>");
}

static void add_bar(buffer *out, const gantt *chart, const char *title, time_range range)
{
    buffer_printf(out, "\" title=\"%s", title);
    html_add_day(out, range.first_day);
    buffer_add_string(out, " to ");
    html_add_day(out, range.last_day);
    buffer_add_byte(out, '"');
    add_span(out, chart, range.from, range.to);
}

/* Marks a broken link, from this task's date to the one that it should have waited for. If the
 * predecessor's date came first, it is the lag that was cut short, and a line leads from that
 * date. */
static void add_clash(buffer *out, const gantt *chart, const timeline_task *own,
                      const row_mark *mark)
{
    const timeline_task *needed = timeline_predecessor(chart->all, mark->link);
    if (!needed)
        return;
    int64_t ours = link_time_to(mark->link, own);
    int64_t theirs = link_time_from(mark->link, needed);
    if (theirs < ours) {
        buffer_printf(out, "<i class=\"lag %s\"", grade_class(mark->level));
        add_span(out, chart, theirs, ours);
    }
    buffer_printf(out, "<i class=\"clash %s\"", grade_class(mark->level));
    add_span(out, chart, ours, theirs < ours ? ours : theirs);
}

static void add_track(buffer *out, const gantt *chart, const timeline_task *own)
{
    const char *shape = own->is_milestone ? " point" : own->is_work ? "" : " thin";
    buffer_add_string(out, "<td class=\"track\"><div>");
    if (range_is_set(own->baseline)) {
        buffer_add_string(out, "<i class=\"base");
        add_bar(out, chart, "Baseline: ", own->baseline);
    }
    if (range_is_set(own->dates)) {
        buffer_printf(out, "<i class=\"%s%s%s", keys[key_of(chart, own)].classes, shape,
                      own->is_on_path ? " path" : "");
        add_bar(out, chart, "", own->dates);
        size_t count = 0;
        for (const row_mark *mark = rows_marks(chart->source->rows, own->row); mark;
             mark = mark->next)
            if (is_about_link(mark) && count++ < MOST_LINKS_SHOWN)
                add_clash(out, chart, own, mark);
    }
    buffer_add_string(out, "</div></td>");
}

static void add_link_notes(buffer *out, const row_mark *marks)
{
    size_t count = 0;
    for (const row_mark *mark = marks; mark; mark = mark->next) {
        if (!mark->link || count++ >= MOST_LINKS_SHOWN)
            continue;
        buffer_printf(out, " <small class=\"%s\">%s link from ", grade_class(mark->level),
                      mark->level <= GRADE_FAIL ? "Broken" : "Doubtful");
        html_add_written(out, link_id(mark->link));
        buffer_add_string(out, "</small>");
    }
    if (count > MOST_LINKS_SHOWN)
        buffer_printf(out, " <small>and %zu more</small>", count - MOST_LINKS_SHOWN);
}

static void add_label(buffer *out, const gantt *chart, const timeline_task *own)
{
    buffer_add_string(out, "<th scope=\"row\">");
    size_t start = out->length;
    row_add_name(out, own->row);
    if (out->length == start)
        buffer_printf(out, "Task %zu", (size_t)(own - chart->all->tasks) + 1);
    buffer_add_string(out, own->is_on_path ? " <small>Longest path</small>" : "");
    buffer_add_string(out, timeline_task_is_complete(own) ? " <small>Complete</small>" : "");
    if (tree_flag(own->task, SPAN("inactive")))
        buffer_add_string(out, " <small>Inactive</small>");
    add_link_notes(out, rows_marks(chart->source->rows, own->row));
    rows_add_marks(out, chart->source->rows, own->row);
    buffer_add_string(out, "</th>");
}

static void add_finish(buffer *out, const timeline_task *own)
{
    buffer_add_string(out, "<td class=\"finish\">");
    if (range_is_set(own->dates))
        html_add_day(out, own->dates.last_day);
    else
        buffer_add_string(out, own->is_deleted ? "Deleted" : "No dates");
    if (range_is_set(own->dates) && range_is_set(own->baseline) &&
        own->dates.last_day != own->baseline.last_day) {
        buffer_add_string(out, " <small>");
        html_add_slip(out, own->dates.last_day - own->baseline.last_day);
        buffer_add_string(out, "</small>");
    }
    buffer_add_string(out, "</td>");
}

static void add_row(buffer *out, const gantt *chart, const timeline_task *own)
{
    buffer_add_string(out, "<tr class=\"row\"");
    rows_add_anchor(out, chart->source->rows, own->row);
    buffer_add_byte(out, '>');
    add_label(out, chart, own);
    add_finish(out, own);
    add_track(out, chart, own);
    buffer_add_string(out, "</tr>\n");
}

/* The whole */

static void add_legend(buffer *out, const gantt *chart)
{
    buffer_add_string(out, "<p class=\"legend\">");
    for (legend_key key = KEY_PLANNED; key < KEY_COUNT; key++)
        if (chart->has[key])
            buffer_printf(out, "<span class=\"%s\">%s</span>", keys[key].classes, keys[key].label);
    if (chart->data_day != NO_DAY) {
        buffer_add_string(out, "<span class=\"now\">Data date, ");
        html_add_day(out, chart->data_day);
        buffer_add_string(out, "</span>");
    }
    buffer_add_string(out, "</p>");
}

static void add_opening(buffer *out, const gantt *chart)
{
    buffer_add_string(out, "<div class=\"chart gantt\" style=\"--grid:");
    if (chart->data_day != NO_DAY) {
        buffer_add_string(out, "linear-gradient(var(--now),var(--now)) ");
        chart_add_percent(out, axis_place(chart->axis, chart->data_date));
        buffer_add_string(out, " 0/2px 100% no-repeat,");
    }
    axis_add_grid(out, chart->axis);
    buffer_add_string(out, "\">");
}

/* A long chart is several tables, of which a browser lays out only those that are in view. */
static void add_block(buffer *out, const gantt *chart, task_choice chosen, size_t first)
{
    buffer_printf(out,
                  "<div%s><table><thead><tr class=\"axis\"><th>Task</th>"
                  "<th class=\"finish\">Finish</th><td class=\"track\">",
                  first ? " class=\"block\"" : "");
    axis_add_labels(out, chart->axis);
    buffer_add_string(out, "</td></tr></thead><tbody>\n");
    for (size_t i = first; i < chosen.count && i < first + ROWS_IN_A_BLOCK; i++)
        add_row(out, chart, chosen.each[i]);
    buffer_add_string(out, "</tbody></table></div>");
}

void gantt_add(buffer *out, const chart_source *source, const timeline *all, task_choice chosen)
{
    gantt chart = {source, all, .earliest = INT64_MAX, .latest = INT64_MIN};
    qsort((void *)chosen.each, chosen.count, sizeof *chosen.each, by_start);
    for (size_t i = 0; i < chosen.count; i++)
        survey(&chart, chosen.each[i]);
    bool has_dates = chart.earliest <= chart.latest;
    chart.axis = has_dates ? axis_around(chart.earliest, chart.latest) : AXIS_OF_NO_DATES;
    find_data_date(&chart);
    add_legend(out, &chart);
    add_opening(out, &chart);
    for (size_t first = 0; first < chosen.count; first += ROWS_IN_A_BLOCK)
        add_block(out, &chart, chosen, first);
    buffer_add_string(out, "</div>\n");
}
