#include "gate/schedule/xer_reading.h"

#include "base/names.h"
#include "base/text.h"

/* clang-format off */
enum {
    TASK_KEY, TASK_CODE, TASK_NAME, TASK_PROJECT, TASK_CALENDAR, TASK_TYPE, TASK_STATUS,
    TASK_ACTUAL, TASK_EARLY = TASK_ACTUAL + 2, TASK_PLANNED = TASK_EARLY + 2,
    TASK_DURATION = TASK_PLANNED + 2, TASK_REMAINING, TASK_FLOAT, TASK_CONSTRAINTS,
};
static const xer_table_spec task_table = {"TASK", 2, {
    "task_id", "task_code", "task_name", "proj_id", "clndr_id", "task_type", "status_code",
    "act_start_date", "act_end_date", "early_start_date", "early_end_date",
    "target_start_date", "target_end_date",
    "target_drtn_hr_cnt", "remain_drtn_hr_cnt", "total_float_hr_cnt",
    "cstr_type", "cstr_date", "cstr_type2", "cstr_date2",
}};
/* clang-format on */

/* A file that no scheduling program wrote may have no PROJECT table, or no key to it. */
static bool find_project(xer_reader *in, const xer_row *row, schedule_project **found)
{
    span key = row->fields[TASK_PROJECT];
    if (!in->schedule.first_project && !xer_add_project(in, 1))
        return xer_out_of_memory(in);
    bool is_only_choice = in->projects.count == 0 || (in->projects.count == 1 && !key.length);
    *found = is_only_choice ? in->schedule.first_project
                            : (schedule_project *)hash_map_get(&in->projects, key);
    return *found || xer_refuse(row, TASK_PROJECT, "is not in the PROJECT table");
}

static bool read_dates(const xer_row *row, size_t column, schedule_dates *dates)
{
    return xer_date(row, column, &dates->start) && xer_date(row, column + 1, &dates->end);
}

/* P6 shows only one of a milestone's dates. The other may be blank, or across the night from it. */
static void fill_in_milestone(schedule_dates *dates, bool is_finish)
{
    if (dates->start == SCHEDULE_BLANK ||
        (is_finish && dates->end != SCHEDULE_BLANK && dates->end < dates->start))
        dates->start = dates->end;
    else if (dates->end < dates->start)
        dates->end = dates->start;
}

static bool read_kind(const xer_row *row, schedule_task *task)
{
    static const xer_code types[] = {
        {"TT_Task", "task"},
        {"TT_Rsrc", "task"},
        {"TT_Mile", "milestone"},
        {"TT_FinMile", "milestone"},
        {"TT_LOE", "level_of_effort"},
        {"TT_WBS", "summary"},
        {0},
    };
    static const xer_code statuses[] = {
        {"TK_NotStart", "not_started"},
        {"TK_Active", "in_progress"},
        {"TK_Complete", "complete"},
        {0},
    };
    task->type = "task";
    task->is_resource_dependent =
        span_equals_ignoring_case(row->fields[TASK_TYPE], SPAN("TT_Rsrc"));
    if (!xer_choice(row, TASK_TYPE, types, &task->type))
        return false;
    if (strcmp(task->type, "milestone") == 0) {
        bool is_finish = span_equals_ignoring_case(row->fields[TASK_TYPE], SPAN("TT_FinMile"));
        fill_in_milestone(&task->actual, is_finish);
        fill_in_milestone(&task->forecast, is_finish);
        fill_in_milestone(&task->planned, is_finish);
    }
    task->status =
        statuses[task->actual.end != SCHEDULE_BLANK ? 2 : task->actual.start != SCHEDULE_BLANK]
            .word;
    return xer_choice(row, TASK_STATUS, statuses, &task->status);
}

/* A code that we do not know is kept as it is, for a rule to judge. */
static bool read_constraint(const xer_row *row, size_t number, schedule_task *task)
{
    static const xer_code kinds[] = {
        {"CS_MSO", "start_on"},
        {"CS_MSOA", "start_on_or_after"},
        {"CS_MSOB", "start_on_or_before"},
        {"CS_MEO", "finish_on"},
        {"CS_MEOA", "finish_on_or_after"},
        {"CS_MEOB", "finish_on_or_before"},
        {"CS_MANDSTART", "mandatory_start"},
        {"CS_MANDFIN", "mandatory_finish"},
        {"CS_ALAP", "as_late_as_possible"},
        {"CS_ASAP", ""},
        {0},
    };
    size_t column = TASK_CONSTRAINTS + 2 * number;
    schedule_constraint *constraint = &task->constraints[number];
    const char *kind = row->fields[column].length ? xer_lookup(row->fields[column], kinds) : "";
    if (kind)
        constraint->kind = span_of(kind);
    else if (!xer_text(row, column, &constraint->kind))
        return false;
    task->overrides_logic |= kind && span_starts_with(constraint->kind, SPAN("mandatory"));
    return xer_date(row, column + 1, &constraint->date);
}

static bool read_task(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    schedule_project *project = NULL;
    if (!find_project(in, row, &project))
        return false;
    schedule_task *task = schedule_add_task(&in->schedule, project, row->line);
    if (!xer_add_to_index(in, &in->tasks, row, task))
        return false;
    task->calendar = row->fields[TASK_CALENDAR].length ? NULL : project->calendar;
    return (task->calendar || xer_find_calendar(in, row, TASK_CALENDAR, &task->calendar)) &&
           xer_text(row, TASK_CODE, &task->id) && xer_text(row, TASK_NAME, &task->name) &&
           read_dates(row, TASK_ACTUAL, &task->actual) &&
           read_dates(row, TASK_EARLY, &task->forecast) &&
           read_dates(row, TASK_PLANNED, &task->planned) && read_kind(row, task) &&
           xer_hours(row, TASK_DURATION, &task->duration) &&
           xer_hours(row, TASK_REMAINING, &task->remaining) &&
           xer_hours(row, TASK_FLOAT, &task->total_float) && read_constraint(row, 0, task) &&
           read_constraint(row, 1, task);
}

enum { LINK_TO, LINK_FROM, LINK_TYPE, LINK_LAG, LINK_TO_PROJECT, LINK_FROM_PROJECT };
static const xer_table_spec link_table = {
    "TASKPRED",
    3,
    {"task_id", "pred_task_id", "pred_type", "lag_hr_cnt", "proj_id", "pred_proj_id"}};

static bool is_outside_file(const xer_reader *in, span project_key)
{
    const schedule_project *project = hash_map_get(&in->projects, project_key);
    return project_key.length && in->projects.count && (!project || project->task_count == 0);
}

/* A key is not an activity's code, and must not be taken for one. */
static bool name_absent_predecessor(xer_reader *in, const xer_row *row, schedule_link *link)
{
    span key;
    if (!xer_text(row, LINK_FROM, &key))
        return false;
    const char *name = arena_printf(in->schedule.pool, "task_id %s", text_show(key).text);
    link->key = span_of(name ? name : "");
    link->is_external = is_outside_file(in, row->fields[LINK_FROM_PROJECT]);
    return name || xer_out_of_memory(in);
}

static bool read_link(void *reader, const xer_row *row)
{
    static const xer_code types[] = {
        {"PR_FS", "FS"}, {"PR_SS", "SS"}, {"PR_FF", "FF"}, {"PR_SF", "SF"}, {0}};
    xer_reader *in = reader;
    schedule_task *from = (schedule_task *)hash_map_get(&in->tasks, row->fields[LINK_FROM]);
    schedule_task *to = (schedule_task *)hash_map_get(&in->tasks, row->fields[LINK_TO]);
    if (!to && !is_outside_file(in, row->fields[LINK_TO_PROJECT]))
        return xer_refuse(row, LINK_TO, "is not in the TASK table");
    if (!to) {
        in->links_out++;
        if (from)
            from->successors++;
        return true;
    }
    schedule_link *link = schedule_add_link(&in->schedule, to, row->line);
    if (!link)
        return xer_out_of_memory(in);
    link->predecessor = from;
    if (!xer_choice(row, LINK_TYPE, types, &link->type) || !xer_hours(row, LINK_LAG, &link->lag))
        return false;
    link->lag = link->lag == SCHEDULE_BLANK ? 0 : link->lag;
    return from || name_absent_predecessor(in, row, link);
}

static const xer_table_spec assignment_table = {"TASKRSRC", 1, {"task_id"}};

static bool read_assignment(void *reader, const xer_row *row)
{
    schedule_task *task =
        (schedule_task *)hash_map_get(&((xer_reader *)reader)->tasks, row->fields[0]);
    if (task)
        task->resources++;
    return true;
}

bool xer_read_tasks(xer_reader *in)
{
    return xer_each_row(&in->records, &task_table, read_task, in) &&
           xer_each_row(&in->records, &link_table, read_link, in) &&
           xer_each_row(&in->records, &assignment_table, read_assignment, in);
}
