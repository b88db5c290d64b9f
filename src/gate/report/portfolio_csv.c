/* The portfolio for a spreadsheet: `--format portfolio`. */
#include "gate/report/formats.h"

#include "base/civil.h"
#include "gate/report/portfolio.h"
#include "gate/report/spreadsheet.h"

static void begin(report *self, const policy *rules, const input *document)
{
    portfolio *all = report_lasting_state(self, sizeof *all);
    if (all)
        portfolio_begin(all, rules, document);
}

static void take(report *self, const finding *item)
{
    if (self->state)
        portfolio_take(self->state, item);
}

static void see_judged(report *self, const judged_document *judged)
{
    if (self->state)
        portfolio_see_judged(self->state, judged);
}

static void end(report *self, const run_summary *summary)
{
    if (self->state)
        portfolio_end(self->state, summary);
}

static void add_headings(buffer *out, bool has_points, buffer *work)
{
    static const char *const always[] = {"Document", "Project",       "Verdict",
                                         "Failures", "Warnings",      "Not assessed",
                                         "Waived",   "Rules not met", "Error"};
    static const char *const with_points[] = {"Finish", "Baseline finish", "Days late",
                                              "Days early", "Points missed"};
    sheet_add_start(out);
    for (size_t i = 0; i < COUNT_OF(always); i++)
        sheet_add_string(out, always[i]);
    for (size_t i = 0; has_points && i < COUNT_OF(with_points); i++)
        sheet_add_string(out, with_points[i]);
    for (int point = 1; has_points && point <= DCMA_POINTS; point++) {
        buffer_printf(work, "%d %s", point, scorecard_point_name(point));
        sheet_add_built(out, work);
    }
    sheet_end_row(out);
}

static void add_day(buffer *out, int64_t day, buffer *work)
{
    if (day != NO_DAY)
        civil_add_date(work, day);
    sheet_add_built(out, work);
}

/* No cell may start with a minus sign, so the slip has a column for each direction. */
static void add_slip(buffer *out, const timeline_project *project)
{
    if (!project_has_slip(project)) {
        sheet_add_blanks(out, 2);
        return;
    }
    int64_t slip = project_slip(project);
    sheet_add_count(out, slip > 0 ? (size_t)slip : 0);
    sheet_add_count(out, slip < 0 ? (size_t)-slip : 0);
}

static void add_points(buffer *out, const portfolio_project *project, buffer *work)
{
    add_day(out, project->schedule.finish, work);
    add_day(out, project->schedule.baseline_finish, work);
    add_slip(out, &project->schedule);
    for (int point = 1; point <= DCMA_POINTS; point++)
        if (point_is_missed(&project->points[point - 1]))
            buffer_printf(work, "%sDCMA-%02d", work->length ? ", " : "", point);
    sheet_add_built(out, work);
    for (size_t i = 0; i < DCMA_POINTS; i++) {
        point_add_figure(work, &project->points[i]);
        sheet_add_built(out, work);
    }
}

static void add_document(buffer *out, const portfolio_document *document, span project,
                         buffer *work)
{
    sheet_add_text(out, document->path);
    sheet_add_text(out, project);
    sheet_add_string(out, verdict_name(document->result));
    sheet_add_count(out, document->counts[GRADE_FAIL]);
    sheet_add_count(out, document->counts[GRADE_WARN]);
    sheet_add_count(out, document->counts[GRADE_NOT_ASSESSED]);
    sheet_add_count(out, document->counts[GRADE_WAIVED]);
    for (const unmet_rule *rule = document->unmet; rule; rule = rule->next) {
        buffer_add_string(work, work->length ? ", " : "");
        buffer_add(work, rule->id);
    }
    sheet_add_built(out, work);
    sheet_add_text(out, document->error);
}

/* Adds a row for the files that were not judged. Whoever is sent the table does not see standard
 * error, and must know that it is not whole. */
static void add_left_out(buffer *out, span names, bool has_points)
{
    enum { FROM_FAILURES_TO_RULES = 5, FROM_FINISH_TO_POINTS = 5 };
    sheet_add_blanks(out, 2);
    sheet_add_string(out, "left out");
    sheet_add_blanks(out, FROM_FAILURES_TO_RULES);
    sheet_add_text(out, names);
    sheet_add_blanks(out, has_points ? FROM_FINISH_TO_POINTS + DCMA_POINTS : 0);
    sheet_end_row(out);
}

static void finish(report *self)
{
    portfolio *all = self->state;
    buffer *out = &self->out->pending;
    buffer work = {0};
    out->failed |= all->failed;
    add_headings(out, all->has_points, &work);
    for (const portfolio_document *each = all->first; each; each = each->next)
        for (const portfolio_project *own = each->projects; own; own = own->next) {
            add_document(out, each, own->schedule.name, &work);
            if (all->has_points)
                add_points(out, own, &work);
            sheet_end_row(out);
            output_flush_if_full(self->out);
        }
    if (self->style.left_out.length)
        add_left_out(out, self->style.left_out, all->has_points);
    buffer_free(&work);
    portfolio_free(all);
}

const report_format portfolio_report_format = {
    .always_wants_passes = true,
    .begin = begin,
    .take = take,
    .see_judged = see_judged,
    .end = end,
    .finish = finish,
};
