/* A Gantt chart. A broken link is drawn in the row of the task that does not wait, not as an arrow
 * across rows: that stays readable among thousands of tasks, on a phone and over a page break. */
#include "gate/report/chart_axis.h"

#include "base/date.h"
#include "gate/report/markup.h"
#include "model/id.h"
#include "model/show.h"

#include <stdlib.h>

enum { MOST_LINKS_SHOWN = 3, ROWS_IN_A_BLOCK = 100 };

typedef struct {
    const value *row;
    int64_t start, end;
    grade level;
    bool is_shown;
} bar;

typedef struct {
    const chart_source *source;
    bar *bars; /* of the tasks that have dates */
    size_t count, undated;
    id_index by_id;
    int64_t earliest, latest;
    time_axis axis;
} gantt;

static bool read_time(const value *object, span key, int64_t *time)
{
    const value *written = value_get(object, key);
    moment when = value_is(written, VALUE_TEXT) ? moment_parse(value_span(written)) : (moment){0};
    *time = when.is_valid ? when.microseconds / MOMENT_SECOND : *time;
    return when.is_valid;
}

/* A milestone may have only one of its dates. */
static bool read_bar(const chart_source *source, const value *row, bar *made)
{
    *made = (bar){.row = row, .level = rows_grade(source->rows, row)};
    bool has_start = read_time(row, SPAN("start"), &made->start);
    made->end = made->start;
    bool has_end = read_time(row, SPAN("end"), &made->end);
    made->start = has_start ? made->start : made->end;
    return has_start || has_end;
}

static int by_start(const void *a, const void *b)
{
    const bar *one = a;
    const bar *other = b;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (one->row > other->row) - (one->row < other->row);
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool read_bars(gantt *chart, const value *tasks)
{
    arena *scratch = chart->source->scratch;
    chart->bars = arena_zeroed(scratch, value_length(tasks), sizeof *chart->bars);
    if (!chart->bars || !hash_map_init(&chart->by_id.by_text, scratch, value_length(tasks)))
        return false;
    for (size_t i = 0; i < value_length(tasks); i++)
        chart->count += read_bar(chart->source, value_item(tasks, i), &chart->bars[chart->count]);
    chart->undated = value_length(tasks) - chart->count;
    qsort(chart->bars, chart->count, sizeof *chart->bars, by_start);
    for (const bar *each = chart->bars; each < chart->bars + chart->count; each++) {
        chart->earliest = earlier(chart->earliest, earlier(each->start, each->end));
        chart->latest = later(chart->latest, later(each->start, each->end));
        const value *id = value_get(each->row, SPAN("id"));
        const void **slot = value_is_id(id) ? id_index_slot(&chart->by_id, id) : NULL;
        if (slot)
            *slot = each;
        else if (value_is_id(id))
            return false;
    }
    return true;
}

static bar *find_needed(const gantt *chart, const value *link)
{
    return link ? (bar *)id_index_get(&chart->by_id, link_id(link)) : NULL;
}

static size_t show(bar *chosen)
{
    bool is_new = chosen && !chosen->is_shown;
    if (is_new)
        chosen->is_shown = true;
    return is_new;
}

/* Failures first, then warnings, each with what it should have waited for. */
static size_t choose_rows(gantt *chart)
{
    size_t count = 0;
    for (grade level = GRADE_ERROR; level <= GRADE_WARN; level++)
        for (bar *each = chart->bars; each < chart->bars + chart->count; each++) {
            if (each->level != level || count >= LIMIT_CHART_ROWS)
                continue;
            count += show(each);
            const row_mark *mark = rows_marks(chart->source->rows, each->row);
            for (; mark && count < LIMIT_CHART_ROWS; mark = mark->next)
                count += show(find_needed(chart, mark->link));
        }
    return count;
}

static void add_span(buffer *out, const gantt *chart, int64_t from, int64_t to)
{
    int64_t left = axis_place(chart->axis, earlier(from, to));
    buffer_add_string(out, " style=\"left:");
    chart_add_percent(out, left);
    buffer_add_string(out, ";width:");
    chart_add_percent(out, axis_place(chart->axis, later(from, to)) - left);
    buffer_add_string(out, "\"></i>");
}

static bool is_from(const value *link, size_t end, char letter)
{
    const value *type = value_get(link, SPAN("type"));
    span name =
        value_is(type, VALUE_TEXT) && value_length(type) == 2 ? value_span(type) : SPAN("FS");
    return ascii_lower(name.bytes[end]) == letter;
}

/* From this task's date to the one that it should have waited for. If that came first, the link's
 * lag is what was cut short, and a line leads from it. */
static void add_clash(buffer *out, const gantt *chart, const bar *own, const row_mark *mark)
{
    const bar *needed = find_needed(chart, mark->link);
    if (!needed)
        return;
    int64_t ours = is_from(mark->link, 1, 's') ? own->start : own->end;
    int64_t theirs = is_from(mark->link, 0, 's') ? needed->start : needed->end;
    if (theirs < ours) {
        buffer_printf(out, "<i class=\"lag %s\"", grade_class(mark->level));
        add_span(out, chart, theirs, ours);
    }
    buffer_printf(out, "<i class=\"clash %s\"", grade_class(mark->level));
    add_span(out, chart, ours, later(ours, theirs));
}

static void add_link_notes(buffer *out, const row_mark *marks)
{
    size_t count = 0;
    for (const row_mark *mark = marks; mark; mark = mark->next) {
        if (!mark->link || count++ >= MOST_LINKS_SHOWN)
            continue;
        buffer_printf(out, "<small class=\"%s\">%s ", grade_class(mark->level),
                      mark->level == GRADE_WARN ? "Doubtful link from" : "Broken link from");
        markup_add_string(out, value_show_bare(link_id(mark->link)).text);
        buffer_add_string(out, "</small>");
    }
    if (count > MOST_LINKS_SHOWN)
        buffer_printf(out, "<small>and %zu more</small>", count - MOST_LINKS_SHOWN);
}

static const char *shape_of(const bar *own)
{
    const value *type = value_get(own->row, SPAN("type"));
    if (value_is_text(type, "milestone"))
        return " point";
    if (value_is_text(type, "summary") || value_is_text(type, "level_of_effort"))
        return " thin";
    return "";
}

static void add_row(buffer *out, const gantt *chart, const bar *own)
{
    const row_mark *marks = rows_marks(chart->source->rows, own->row);
    bool is_done = value_is_text(value_get(own->row, SPAN("status")), "complete");
    buffer_add_string(out, "<div class=\"row\"><div>");
    rows_add_name(out, own->row);
    add_link_notes(out, marks);
    buffer_add_string(out, "</div><div class=\"track\"><i title=\"");
    axis_add_date(out, own->start);
    buffer_add_string(out, " to ");
    axis_add_date(out, own->end);
    buffer_printf(out, "\" class=\"%s%s\"",
                  marks     ? grade_class(own->level)
                  : is_done ? "done"
                            : "plain",
                  shape_of(own));
    add_span(out, chart, own->start, own->end);
    size_t count = 0;
    for (const row_mark *mark = marks; mark && count < MOST_LINKS_SHOWN; mark = mark->next) {
        count += mark->link != NULL;
        add_clash(out, chart, own, mark);
    }
    buffer_add_string(out, "</div></div>\n");
}

static void add_opening(buffer *out, const gantt *chart)
{
    int64_t data_date = 0;
    buffer_add_string(out, "<div class=\"chart gantt\" style=\"--grid:");
    if (read_time(chart->source->root, SPAN("data_date"), &data_date) &&
        data_date > chart->axis.first && data_date < chart->axis.last) {
        buffer_add_string(out, "linear-gradient(var(--now),var(--now)) ");
        chart_add_percent(out, axis_place(chart->axis, data_date));
        buffer_add_string(out, " 0/2px 100% no-repeat,");
    }
    axis_add_grid(out, chart->axis);
    buffer_add_string(out, "\"><div class=\"row axis\"><div></div><div class=\"track\">");
    axis_add_labels(out, chart->axis);
    buffer_add_string(out, "</div></div>\n");
}

/* A browser lays out only the blocks that are in view. */
static void add_rows(buffer *out, const gantt *chart, bool only_chosen, size_t most)
{
    size_t count = 0;
    add_opening(out, chart);
    buffer_add_string(out, "<div>");
    for (const bar *each = chart->bars; each < chart->bars + chart->count && count < most; each++) {
        if (only_chosen && !each->is_shown)
            continue;
        if (count && count % ROWS_IN_A_BLOCK == 0)
            buffer_add_string(out, "</div><div class=\"block\">");
        add_row(out, chart, each);
        count++;
    }
    buffer_add_string(out, "</div></div>\n");
}

static void add_heading(buffer *out, const gantt *chart)
{
    int64_t data_date = 0;
    buffer_add_string(out, "<h2>Schedule</h2><p class=\"lead\">");
    markup_add_count(out, chart->count, "task");
    buffer_add_string(out, ", from ");
    axis_add_date(out, chart->earliest);
    buffer_add_string(out, " to ");
    axis_add_date(out, chart->latest);
    if (chart->undated) {
        buffer_add_string(out, ". Not drawn: ");
        markup_add_count(out, chart->undated, "task");
        buffer_add_string(out, " with no dates");
    }
    buffer_add_string(out, ".</p><p class=\"legend\"><span class=\"plain\">Planned</span>"
                           "<span class=\"done\">Complete</span><span class=\"warn\">Warning</span>"
                           "<span class=\"fail\">Failure</span>"
                           "<span class=\"clash fail\">Broken link</span>");
    if (read_time(chart->source->root, SPAN("data_date"), &data_date)) {
        buffer_add_string(out, "<span class=\"now\">Data date, ");
        axis_add_date(out, data_date);
        buffer_add_string(out, "</span>");
    }
    buffer_add_string(out, "</p>\n");
}

static void add_long(buffer *out, gantt *chart)
{
    size_t chosen = choose_rows(chart);
    if (chosen >= LIMIT_CHART_ROWS)
        buffer_printf(out, "<h3>The first %zu tasks with findings, and what they depend on</h3>",
                      chosen);
    else if (chosen)
        buffer_add_string(out, "<h3>Tasks with findings, and what they depend on</h3>");
    else
        buffer_printf(out, "<h3>The first %d tasks</h3>", LIMIT_CHART_ROWS / 2);
    add_rows(out, chart, chosen, chosen ? chosen : LIMIT_CHART_ROWS / 2);
    if (chart->source->is_brief)
        return;
    bool fits = chart->count <= LIMIT_FOLDED_CHART_ROWS;
    buffer_printf(out, "<details><summary>%s ", fits ? "All" : "The first");
    markup_add_count(out, fits ? chart->count : LIMIT_FOLDED_CHART_ROWS, "task");
    buffer_add_string(out, "</summary>");
    add_rows(out, chart, false, LIMIT_FOLDED_CHART_ROWS);
    buffer_add_string(out, "</details>\n");
}

void chart_add_schedule(buffer *out, const chart_source *source)
{
    const value *tasks = value_get(source->root, SPAN("tasks"));
    if (!value_is(tasks, VALUE_LIST))
        return;
    buffer work = {0};
    gantt chart = {source, .by_id.work = &work, .earliest = INT64_MAX, .latest = INT64_MIN};
    out->failed |= !read_bars(&chart, tasks);
    if (chart.count && !out->failed) {
        chart.axis = axis_around(chart.earliest, chart.latest);
        add_heading(out, &chart);
        if (chart.count > LIMIT_CHART_ROWS)
            add_long(out, &chart);
        else
            add_rows(out, &chart, false, chart.count);
    }
    out->failed |= work.failed;
    buffer_free(&work);
}
