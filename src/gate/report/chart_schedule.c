/* A schedule on a page: its finish against the baseline, and its charts. A long schedule leads with
 * the tasks that have findings and with its longest path, and has the whole folded away. */
#include "gate/report/chart_gantt.h"

#include "gate/report/html_parts.h"
#include "gate/report/markup.h"
#include "model/derived.h"

/* The finish */

/* Returns the project that stands for all: the one that has slipped most, or else the one that ends
 * last. */
static const timeline_project *leading_project(const timeline *all)
{
    const timeline_project *lead = all->projects;
    for (const timeline_project *each = lead; each < all->projects + all->project_count; each++)
        if (project_has_slip(each)
                ? !project_has_slip(lead) || project_slip(each) > project_slip(lead)
                : !project_has_slip(lead) && each->finish > lead->finish)
            lead = each;
    return lead;
}

static void add_task_figure(buffer *out, const timeline *all)
{
    size_t complete = 0;
    for (const timeline_task *each = all->tasks; each < all->tasks + all->own_count; each++)
        complete += timeline_task_is_complete(each);
    figure_begin(out, "Tasks", "");
    markup_add_number(out, all->own_count);
    if (complete) {
        buffer_add_string(out, " <small>");
        markup_add_number(out, complete);
        buffer_add_string(out, " complete</small>");
    }
    figure_end(out);
}

static void add_figures(buffer *out, const timeline *all, bool was_given_baseline)
{
    const timeline_project *project = leading_project(all);
    figure_begin(out, "Finish", "");
    html_add_day_or(out, project->finish, "Not known");
    if (all->project_count > 1) {
        markup_wrap(out, " <small>of ", project->name, ", ");
        buffer_add_string(out, project->name.length ? "" : " <small>");
        buffer_add_string(out, project_has_slip(project) ? "the worst slip of " : "the last of ");
        markup_add_count(out, all->project_count, "project");
        buffer_add_string(out, "</small>");
    }
    figure_end(out);
    figure_begin(out, "Baseline finish", "");
    html_add_day_or(out, project->baseline_finish,
                    was_given_baseline
                        ? "Not known <small>the baseline gives none for these tasks</small>"
                        : "No baseline <small>so the slip is not known</small>");
    figure_end(out);
    if (project_has_slip(project))
        figure_add_slip(out, project_slip(project));
    if (project->data_date != NO_DAY) {
        figure_begin(out, "Data date", "");
        html_add_day(out, project->data_date);
        figure_end(out);
    }
    add_task_figure(out, all);
}

static void add_projects(buffer *out, const timeline *all)
{
    size_t count =
        all->project_count < LIMIT_KEPT_FINDINGS ? all->project_count : LIMIT_KEPT_FINDINGS;
    buffer_add_string(out, "<table class=\"projects\"><thead><tr><th>Project</th><th>Finish</th>"
                           "<th>Baseline finish</th><th>Slip</th></tr></thead><tbody>\n");
    for (const timeline_project *each = all->projects; each < all->projects + count; each++) {
        buffer_add_string(out, "<tr><td>");
        markup_add_string(out, text_show(each->name).text);
        buffer_add_string(out, "</td><td>");
        html_add_day_or(out, each->finish, "&ndash;");
        buffer_add_string(out, "</td><td>");
        html_add_day_or(out, each->baseline_finish, "&ndash;");
        buffer_add_string(out, project_has_slip(each) ? "</td><td>" : "</td><td>&ndash;");
        if (project_has_slip(each))
            html_add_slip(out, project_slip(each));
        buffer_add_string(out, "</td></tr>\n");
    }
    buffer_add_string(out, "</tbody></table>\n");
    html_add_left_out(out, all->project_count - count, "project", "");
}

/* Choosing the rows of a chart */

typedef struct {
    const chart_source *source;
    const timeline *all;
    bool *is_chosen; /* for each task */
    task_choice chosen;
    size_t most;
} chooser;

static void start_choice(chooser *choice, size_t most)
{
    memset(choice->is_chosen, 0, choice->all->count * sizeof *choice->is_chosen);
    choice->chosen.count = 0;
    choice->most = most;
}

static void choose(chooser *choice, const timeline_task *own)
{
    if (!own || choice->is_chosen[own - choice->all->tasks] || choice->chosen.count == choice->most)
        return;
    choice->is_chosen[own - choice->all->tasks] = true;
    choice->chosen.each[choice->chosen.count++] = own;
}

/* Chooses the tasks whose grade is from `from` to `to`, the worst first, each with the tasks that
 * it should have waited for. Returns how many of the former found no room. */
static size_t choose_marked(chooser *choice, grade from, grade to)
{
    const timeline *all = choice->all;
    size_t left_out = 0;
    for (grade level = from; level <= to; level++)
        for (const timeline_task *each = all->tasks; each < all->tasks + all->count; each++) {
            if (rows_grade(choice->source->rows, each->row) != level)
                continue;
            choose(choice, each);
            left_out += !choice->is_chosen[each - all->tasks];
            for (const row_mark *mark = rows_marks(choice->source->rows, each->row); mark;
                 mark = mark->next)
                choose(choice, timeline_predecessor(all, mark->link));
        }
    return left_out;
}

/* Chooses the tasks with dates, or only those on the longest path. Returns how many found no
 * room. */
static size_t choose_dated(chooser *choice, bool only_path)
{
    const timeline *all = choice->all;
    size_t left_out = 0;
    for (const timeline_task *each = all->tasks; each < all->tasks + all->own_count; each++)
        if (range_is_set(each->dates) && (each->is_on_path || !only_path)) {
            choose(choice, each);
            left_out += !choice->is_chosen[each - all->tasks];
        }
    return left_out;
}

/* Chooses every task with dates or findings, up to `most`. Returns how many found no room. */
static size_t choose_all(chooser *choice, size_t most)
{
    const timeline *all = choice->all;
    start_choice(choice, most);
    choose_marked(choice, GRADE_ERROR, GRADE_FAIL);
    choose_dated(choice, true);
    choose_marked(choice, GRADE_WARN, GRADE_NOTE);
    choose_dated(choice, false);
    size_t wanted = 0;
    for (const timeline_task *each = all->tasks; each < all->tasks + all->count; each++)
        wanted += range_is_set(each->dates) || rows_marks(choice->source->rows, each->row);
    return wanted - choice->chosen.count;
}

/* The charts */

static void add_part(buffer *out, const chooser *choice, const char *heading, size_t left_out)
{
    if (!choice->chosen.count)
        return;
    buffer_printf(out, "<h3>%s</h3>", heading);
    if (left_out) {
        buffer_add_string(out, "<p class=\"lead\">This chart has no room for ");
        markup_add_number(out, left_out);
        buffer_add_string(out, choice->source->is_brief
                                   ? " more.</p>"
                                   : " more. The chart of the whole schedule follows.</p>");
    }
    gantt_add(out, choice->source, choice->all, choice->chosen);
}

static void add_long(buffer *out, chooser *choice)
{
    start_choice(choice, LIMIT_CHART_ROWS);
    size_t left_out = choose_marked(choice, GRADE_ERROR, GRADE_WARN);
    add_part(out, choice, "Tasks with failures or warnings", left_out);
    start_choice(choice, LIMIT_CHART_ROWS);
    left_out = choose_dated(choice, true);
    add_part(out, choice, "The longest path", left_out);
    if (choice->source->is_brief) {
        buffer_add_string(out, "<p class=\"left-out\">Not on this page: the chart of the whole "
                               "schedule. A report on this file alone has it.</p>\n");
        return;
    }
    left_out = choose_all(choice, LIMIT_FOLDED_CHART_ROWS);
    buffer_add_string(out, "<h3>The whole schedule</h3>");
    html_add_left_out(out, left_out, "task",
                      "Failures, the longest path and other findings had the first claim on the "
                      "chart. " CSV_HAS_ALL);
    fold_begin(out, false);
    buffer_add_string(out, left_out ? "" : "All ");
    markup_add_count(out, choice->chosen.count, "task");
    fold_begin_contents(out);
    gantt_add(out, choice->source, choice->all, choice->chosen);
    fold_end(out);
}

static void add_heading(buffer *out, const chart_source *source, const timeline *all)
{
    static const char *const paths[] = {
        [PATH_NONE] = "",
        [PATH_RECOMPUTED] = " The longest path is recomputed from the logic.",
        [PATH_OF_DRAFT] = " The longest path is the work that the logic leaves no float.",
        [PATH_BY_DATES] = " The longest path is traced back along the links with the least room.",
    };
    size_t undrawn = 0;
    for (const timeline_task *each = all->tasks; each < all->tasks + all->own_count; each++)
        undrawn += !range_is_set(each->dates) && !rows_marks(source->rows, each->row);
    buffer_add_string(out, "<h2>Schedule</h2><p class=\"lead\">");
    markup_add_count(out, all->own_count, "task");
    buffer_printf(out, ".%s", paths[all->path]);
    if (undrawn) {
        buffer_add_string(out, " Not drawn: ");
        markup_add_count(out, undrawn, "task");
        buffer_add_string(out, " with no dates.");
    }
    buffer_add_string(out, "</p>\n");
}

static void add_charts(buffer *out, const chart_source *source, const timeline *all)
{
    chooser choice = {source, all,
                      .is_chosen = arena_zeroed(source->scratch, all->count, sizeof(bool))};
    choice.chosen.each = (const timeline_task **)arena_zeroed(source->scratch, all->count,
                                                              sizeof *choice.chosen.each);
    out->failed |= !choice.is_chosen || !choice.chosen.each;
    if (out->failed)
        return;
    add_heading(out, source, all);
    if (all->project_count > 1)
        add_projects(out, all);
    if (choose_all(&choice, LIMIT_CHART_ROWS))
        add_long(out, &choice);
    else
        gantt_add(out, source, all, choice.chosen);
}

void chart_add_schedule(buffer *out, chart_source *source)
{
    timeline all;
    out->failed |=
        !timeline_read(&all, source->judged, source->scratch) ||
        (all.count && !timeline_mark_longest_path(&all, source->judged, source->scratch));
    bool has_dates = false;
    bool was_given_baseline = source->judged->derived->baseline != NULL;
    for (size_t i = 0; !out->failed && i < all.count; i++) {
        has_dates |= range_is_set(all.tasks[i].dates);
        source->has_own_baseline |= !was_given_baseline && range_is_set(all.tasks[i].baseline);
        if (all.tasks[i].is_deleted)
            rows_settle_deleted(source->rows, source->tally, all.tasks[i].row);
    }
    if (has_dates) {
        add_figures(source->figures, &all, was_given_baseline);
        add_charts(out, source, &all);
    }
    out->failed |= all.work.failed;
    timeline_free(&all);
}
