/* The tables TASK and TASKPRED of an XER file: activities and their links. */
#include "gate/schedule/xer_reading.h"

#include "base/text.h"

/* A predecessor that is not in the file is known by this prefix and its key. */
#define KEY_PREFIX "task_id "

/* clang-format off */
enum {
    TASK_KEY, TASK_CODE, TASK_NAME, TASK_PROJECT, TASK_CALENDAR, TASK_TYPE, TASK_STATUS,
    TASK_ACTUAL, TASK_EARLY = TASK_ACTUAL + 2, TASK_PLANNED = TASK_EARLY + 2,
    TASK_DURATION = TASK_PLANNED + 2, TASK_REMAINING, TASK_FLOAT, TASK_CONSTRAINTS,
    TASK_PART = TASK_CONSTRAINTS + 4, TASK_PERCENT_TYPE, TASK_PERCENT, TASK_UNITS_DONE,
    TASK_UNITS_LEFT = TASK_UNITS_DONE + 2,
};
static const xer_table_spec task_table = {"TASK", 2, {
    "task_id", "task_code", "task_name", "proj_id", "clndr_id", "task_type", "status_code",
    "act_start_date", "act_end_date", "early_start_date", "early_end_date",
    "target_start_date", "target_end_date",
    "target_drtn_hr_cnt", "remain_drtn_hr_cnt", "total_float_hr_cnt",
    "cstr_type", "cstr_date", "cstr_type2", "cstr_date2",
    "wbs_id", "complete_pct_type", "phys_complete_pct",
    "act_work_qty", "act_equip_qty", "remain_work_qty", "remain_equip_qty",
}};
/* clang-format on */

/* A file that no scheduling program wrote may have no PROJECT table, or no key to it. */
static bool find_project(xer_reader *in, const xer_row *row, schedule_project **found)
{
    span key = row->fields[TASK_PROJECT];
    if (!in->out.model->first_project && !schedule_add_project(in->out.model, 1))
        return xer_out_of_memory(in);
    bool is_only_choice = in->projects.count == 0 || (in->projects.count == 1 && !key.length);
    *found = is_only_choice ? in->out.model->first_project
                            : (schedule_project *)hash_map_get(&in->projects, key);
    return *found || xer_refuse(row, TASK_PROJECT, "is not in the PROJECT table");
}

static bool has_type(const xer_row *row, span code)
{
    return span_equals_ignoring_case(row->fields[TASK_TYPE], code);
}

static bool read_kind(const xer_row *row, schedule_task *task)
{
    static const xer_code kinds[] = {
        {"TT_Task", KIND_TASK},
        {"TT_Rsrc", KIND_TASK},
        {"TT_Mile", KIND_MILESTONE},
        {"TT_FinMile", KIND_MILESTONE},
        {"TT_LOE", KIND_LEVEL_OF_EFFORT},
        {"TT_WBS", KIND_SUMMARY},
        {0},
    };
    int kind = KIND_TASK;
    bool ok = xer_choice(row, TASK_TYPE, kinds, &kind);
    task->kind = (task_kind)kind;
    task->details->is_resource_dependent = has_type(row, SPAN("TT_Rsrc"));
    return ok;
}

static bool read_dates_and_kind(const xer_row *row, schedule_task *task)
{
    schedule_dates *actual = &task->details->actual;
    schedule_dates *forecast = &task->details->record->forecast;
    schedule_dates planned;
    if (!xer_dates(row, TASK_ACTUAL, actual) || !xer_dates(row, TASK_EARLY, forecast) ||
        !xer_dates(row, TASK_PLANNED, &planned) || !read_kind(row, task))
        return false;
    task->details->record->is_finish_milestone = has_type(row, SPAN("TT_FinMile"));
    export_date_activity(task, planned);
    return true;
}

static bool read_status(const xer_row *row, task_details *task)
{
    static const xer_code statuses[] = {
        {"TK_NotStart", TASK_NOT_STARTED},
        {"TK_Active", TASK_IN_PROGRESS},
        {"TK_Complete", TASK_COMPLETE},
        {0},
    };
    int status = task_status_by_dates(task);
    bool ok = xer_choice(row, TASK_STATUS, statuses, &status);
    task->status = (task_status)status;
    return ok;
}

/* Reads a constraint. An unknown code is kept as it is, for a rule to judge. */
static bool read_constraint(const xer_row *row, size_t number, task_details *task)
{
    static const xer_code kinds[] = {
        {"", CONSTRAINT_NONE},
        {"CS_ASAP", CONSTRAINT_NONE},
        {"CS_MSO", CONSTRAINT_START_ON},
        {"CS_MSOA", CONSTRAINT_START_ON_OR_AFTER},
        {"CS_MSOB", CONSTRAINT_START_ON_OR_BEFORE},
        {"CS_MEO", CONSTRAINT_FINISH_ON},
        {"CS_MEOA", CONSTRAINT_FINISH_ON_OR_AFTER},
        {"CS_MEOB", CONSTRAINT_FINISH_ON_OR_BEFORE},
        {"CS_MANDSTART", CONSTRAINT_MANDATORY_START},
        {"CS_MANDFIN", CONSTRAINT_MANDATORY_FINISH},
        {"CS_ALAP", CONSTRAINT_AS_LATE_AS_POSSIBLE},
        {0},
    };
    size_t column = TASK_CONSTRAINTS + 2 * number;
    const xer_code *known = xer_lookup(row->fields[column], kinds);
    constraint_kind kind = known ? (constraint_kind)known->meaning : CONSTRAINT_UNKNOWN;
    task->constraint_kinds[number] = kind;
    task->overrides_logic |=
        kind == CONSTRAINT_MANDATORY_START || kind == CONSTRAINT_MANDATORY_FINISH;
    return (known || xer_text(row, column, &task->record->unknown_constraints[number])) &&
           xer_date(row, column + 1, &task->constraint_dates[number]);
}

static bool read_names(xer_reader *in, const xer_row *row, const task_details *task)
{
    if (!xer_text(row, TASK_CODE, &task->record->code))
        return false;
    in->has_name_like_key |= span_starts_with(task->record->code, SPAN(KEY_PREFIX)) ||
                             span_starts_with(task->project->name, SPAN(KEY_PREFIX));
    return xer_text(row, TASK_NAME, &task->record->name);
}

/* The sum of labour units in `column` and other units in the next. */
static int64_t units_at(const xer_row *row, size_t column)
{
    int64_t sum = 0;
    for (size_t i = column; i < column + 2; i++) {
        int64_t units = xer_amount_or_blank(row, i, SECONDS_PER_HOUR);
        sum += units == SCHEDULE_BLANK ? 0 : units;
    }
    return sum;
}

static void read_percent(const xer_row *row, const task_details *task)
{
    span type = row->fields[TASK_PERCENT_TYPE];
    task->record->is_percent_physical = span_equals_ignoring_case(type, SPAN("CP_Phys"));
    if (task->record->is_percent_physical)
        export_set_percent(task, xer_amount_or_blank(row, TASK_PERCENT, PERCENT_UNIT),
                           INT64_C(100) * PERCENT_UNIT);
    else if (span_equals_ignoring_case(type, SPAN("CP_Units")))
        export_set_percent(task, units_at(row, TASK_UNITS_DONE),
                           units_at(row, TASK_UNITS_DONE) + units_at(row, TASK_UNITS_LEFT));
    else if (task->duration == SCHEDULE_BLANK || task->remaining == SCHEDULE_BLANK)
        export_set_percent(task, SCHEDULE_BLANK, SCHEDULE_BLANK);
    else
        export_set_percent(task, task->duration - task->remaining, task->duration);
}

static bool read_labels(xer_reader *in, const xer_row *row, const task_details *task)
{
    read_percent(row, task);
    if (!row->fields[TASK_PART].length)
        return true;
    task->record->part = label_for(&in->out.labels.parts, row->fields[TASK_PART]);
    return task->record->part || xer_out_of_memory(in);
}

static bool read_task(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    schedule_project *project = NULL;
    if (!find_project(in, row, &project))
        return false;
    schedule_task *task = export_add_task(&in->out, project, row->line);
    if (!task)
        return xer_out_of_memory(in);
    task_details *own = task->details;
    own->calendar = row->fields[TASK_CALENDAR].length ? NULL : project->calendar;
    return xer_add_to_index(in, &in->tasks, row, own->record) &&
           (own->calendar || xer_find_calendar(in, row, TASK_CALENDAR, &own->calendar)) &&
           read_names(in, row, own) && read_dates_and_kind(row, task) && read_status(row, own) &&
           xer_hours(row, TASK_DURATION, &own->duration) &&
           xer_hours(row, TASK_REMAINING, &own->remaining) &&
           xer_hours(row, TASK_FLOAT, &own->total_float) && read_constraint(row, 0, own) &&
           read_constraint(row, 1, own) && read_labels(in, row, own);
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

/* Names a predecessor that the file lacks by its key, which must not be taken for an activity's
 * code. If the file has a code of the same form, a space at the end keeps the two apart, since no
 * field ends in one. */
static bool name_absent_predecessor(xer_reader *in, const xer_row *row, export_link *link)
{
    span key;
    if (!xer_text(row, LINK_FROM, &key))
        return false;
    if (in->has_name_like_key)
        errata_note(in->records.errata, ERRATUM_LINK_TARGET);
    const char *name = arena_printf(in->records.pool, KEY_PREFIX "%s%s", text_show(key).text,
                                    in->has_name_like_key ? " " : "");
    link->record.key = span_of(name ? name : "");
    link->own.is_external = is_outside_file(in, row->fields[LINK_FROM_PROJECT]);
    return name || xer_out_of_memory(in);
}

/* P6 can put a number after the type, as in PR_FS1, which does not change its meaning. */
static bool read_link_type(const xer_row *row, schedule_link *link)
{
    static const xer_code types[] = {
        {"PR_FS", LINK_FS}, {"PR_SS", LINK_SS}, {"PR_FF", LINK_FF}, {"PR_SF", LINK_SF}, {0}};
    span code = row->fields[LINK_TYPE];
    while (code.length && ascii_is_digit(code.bytes[code.length - 1]))
        code.length--;
    const xer_code *known = xer_lookup(code, types);
    if (!known)
        return xer_refuse(row, LINK_TYPE, "is not a code that P6 writes there");
    if (code.length < row->fields[LINK_TYPE].length)
        errata_note(row->file->errata, ERRATUM_XER_FORMS);
    link->type = (link_type)known->meaning;
    return true;
}

static bool read_type_and_lag(const xer_row *row, schedule_link *link)
{
    if (!read_link_type(row, link) || !xer_hours(row, LINK_LAG, &link->lag))
        return false;
    link->lag = link->lag == SCHEDULE_BLANK ? 0 : link->lag;
    return true;
}

static bool read_link(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    task_record *from = xer_find_task(in, row->fields[LINK_FROM]);
    const task_record *to = xer_find_task(in, row->fields[LINK_TO]);
    if (!to && !is_outside_file(in, row->fields[LINK_TO_PROJECT]))
        return xer_refuse(row, LINK_TO, "is not in the TASK table");
    if (!to) {
        in->links_out++;
        if (from)
            from->successors++;
        return true;
    }
    export_link *link = export_add_link(&in->out, to, row->line);
    if (!link)
        return xer_out_of_memory(in);
    link->own.predecessor = from ? from->index : NO_TASK;
    return read_type_and_lag(row, &link->own) && (from || name_absent_predecessor(in, row, link));
}

bool xer_read_tasks(xer_reader *in)
{
    return xer_each_row(&in->records, &task_table, read_task, in) &&
           xer_each_row(&in->records, &link_table, read_link, in);
}
