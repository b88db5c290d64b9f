/* Changes to how a project is scheduled. */
#include "gate/compare/pairing.h"

#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"

typedef struct {
    pairing *in;
    const schedule_project *old, *new;
} project_pair;

static void compare_values(project_pair pair, const char *name, value from, value to)
{
    pairing *in = pair.in;
    if (!pairing_values_differ(in, &from, &to))
        return;
    buffer_printf(&in->words, "the option %s ", name);
    if (pair.new->name.length)
        buffer_printf(&in->words, "of project %s ", text_quote(pair.new->name).text);
    buffer_add_string(&in->words, "went ");
    pairing_add_move(in, &from, &to);
    pairing_record(in, (change){CHANGE_OPTION, .subject = span_of(name), .from = from, .to = to});
}

static void compare_words(project_pair pair, const char *name, const char *from, const char *to)
{
    const tree_builder *out = &pair.in->out;
    compare_values(pair, name, builder_text(out, span_of(from)), builder_text(out, span_of(to)));
}

static void compare_dates(project_pair pair, const char *name, schedule_date from, schedule_date to)
{
    value before = instant_value(&pair.in->out, date_seconds(from));
    compare_values(pair, name, before, instant_value(&pair.in->out, date_seconds(to)));
}

static void compare_flags(project_pair pair, const scheduling_options *old,
                          const scheduling_options *new)
{
    const struct {
        const char *name;
        bool from, to;
    } flags[] = {
        {"open_ends_are_critical", old->open_ends_are_critical, new->open_ends_are_critical},
        {"lag_from_actual_start", old->lags_from_actual_start, new->lags_from_actual_start},
        {"use_expected_finish", !old->ignores_expected_finish, !new->ignores_expected_finish},
        {"ignore_other_projects", old->ignores_other_projects, new->ignores_other_projects},
        {"critical_is_longest_path", old->critical_is_longest_path, new->critical_is_longest_path},
        {"float_from_all_projects", old->shares_finish, new->shares_finish},
        {"honor_constraints", old->honours_constraints, new->honours_constraints},
        {"split_started_tasks", old->splits_started_tasks, new->splits_started_tasks},
        {"schedule_from_finish", old->runs_from_finish, new->runs_from_finish},
    };
    const tree_builder *out = &pair.in->out;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        compare_values(pair, flags[i].name, builder_flag(out, flags[i].from),
                       builder_flag(out, flags[i].to));
}

static void compare_export_options(project_pair pair)
{
    static const char *const progress[] = {"retained_logic", "progress_override", "actual_dates"};
    static const char *const floats[] = {"finish", "start", "smallest"};
    const scheduling_options *old = &pair.old->options;
    const scheduling_options *new = &pair.new->options;
    tree_builder *out = &pair.in->out;
    compare_words(pair, "progress", progress[old->progress], progress[new->progress]);
    compare_words(pair, "float_type", floats[old->floats], floats[new->floats]);
    if (!new->runs_from_finish)
        compare_dates(pair, "project_start", old->start, new->start);
    compare_dates(pair, "must_finish_by", old->must_finish_by, new->must_finish_by);
    value before = length_value(out, old->critical_float, SECONDS_PER_HOUR);
    compare_values(pair, "critical_float_hours", before,
                   length_value(out, new->critical_float, SECONDS_PER_HOUR));
    compare_flags(pair, old, new);
}

/* Records the options that differ. A data date is listed only if it moved back, since moving on is
 * progress. */
static void compare_projects(project_pair pair)
{
    const pairing *in = pair.in;
    schedule_date was = pair.old->data_date;
    schedule_date now = pair.new->data_date;
    if (date_is_valid(was) && date_is_valid(now) && date_seconds(now) < date_seconds(was))
        compare_dates(pair, "data_date", was, now);
    compare_words(pair, "lag_calendar", lag_basis_words[pair.old->lags],
                  lag_basis_words[pair.new->lags]);
    if (in->old.is_export && in->new.is_export)
        compare_export_options(pair);
}

/* A project's name often changes with each update, so projects are paired through their tasks. */
void compare_options(pairing *in)
{
    const schedule *model = in->new.model;
    bool *is_done =
        arena_zeroed(&in->scratch, model->last_project ? model->last_project->number + 1 : 1, 1);
    in->out.failed |= !is_done;
    for (const schedule_task *task = model->tasks;
         is_done && task < model->tasks + model->task_count; task++) {
        const schedule_project *project = task->details->project;
        const schedule_task *old = task->node && !is_done[project->number]
                                       ? task_index_find(&in->old.by_id, task->id)
                                       : NULL;
        if (!old)
            continue;
        is_done[project->number] = true;
        compare_projects((project_pair){in, old->details->project, project});
    }
}
