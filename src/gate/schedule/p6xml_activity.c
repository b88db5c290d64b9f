/* The activities of P6's XML. */
#include "gate/schedule/p6xml_reading.h"

#include "base/text.h"

static bool read_type(p6xml_reader *in, const xml_element *record, schedule_task *task)
{
    enum { RESOURCE_DEPENDENT = -1, FINISH_MILESTONE = -2 };
    static const p6xml_word types[] = {
        {"Task Dependent", KIND_TASK},
        {"Resource Dependent", RESOURCE_DEPENDENT},
        {"Start Milestone", KIND_MILESTONE},
        {"Finish Milestone", FINISH_MILESTONE},
        {"Level of Effort", KIND_LEVEL_OF_EFFORT},
        {"WBS Summary", KIND_SUMMARY},
        {0},
    };
    int type = KIND_TASK;
    if (!p6xml_choice(in, record, "Type", types, &type))
        return false;
    task->details->is_resource_dependent = type == RESOURCE_DEPENDENT;
    task->details->record->is_finish_milestone = type == FINISH_MILESTONE;
    task->kind = type == FINISH_MILESTONE ? KIND_MILESTONE : type < 0 ? KIND_TASK : (task_kind)type;
    return true;
}

static schedule_dates dates_or(schedule_dates own, schedule_dates other)
{
    return (schedule_dates){date_or(own.start, other.start), date_or(own.end, other.end)};
}

/* Keeps a <StartDate> or <FinishDate> that is not the planned date as the remaining date, so that
 * the engine compares it too. In a sound export it repeats one of those two. */
static void take_current_dates(const task_details *task, schedule_dates current,
                               schedule_dates planned)
{
    schedule_dates *remaining = &task->record->scheduling->remaining;
    if (!date_is_given(task->actual.start) && current.start.packed != planned.start.packed)
        remaining->start = date_or(current.start, remaining->start);
    if (current.end.packed != planned.end.packed)
        remaining->end = date_or(current.end, remaining->end);
}

/* Reads the forecast dates. P6 writes the early dates of the remaining work, and other programs
 * write <EarlyStartDate>, or only <StartDate>. */
static bool read_forecast(p6xml_reader *in, const xml_element *record, const task_details *task,
                          schedule_dates planned)
{
    schedule_dates *remaining = &task->record->scheduling->remaining;
    schedule_dates current = {0};
    schedule_dates early = {0};
    if (!field_dates(record, "StartDate", "FinishDate", &current, in->error) ||
        !field_dates(record, "RemainingEarlyStartDate", "RemainingEarlyFinishDate", remaining,
                     in->error) ||
        !field_dates(record, "EarlyStartDate", "EarlyFinishDate", &early, in->error))
        return false;
    task->record->forecast = dates_or(early, dates_or(*remaining, current));
    take_current_dates(task, current, planned);
    return true;
}

static bool read_timing(p6xml_reader *in, const xml_element *record, schedule_task *task)
{
    schedule_dates *actual = &task->details->actual;
    schedule_dates planned = {0};
    if (!field_dates(record, "ActualStartDate", "ActualFinishDate", actual, in->error) ||
        !field_dates(record, "PlannedStartDate", "PlannedFinishDate", &planned, in->error) ||
        !read_forecast(in, record, task->details, planned))
        return false;
    export_date_activity(task, planned);
    return true;
}

static bool read_progress(p6xml_reader *in, const xml_element *record, task_details *task)
{
    static const p6xml_word statuses[] = {
        {"Not Started", TASK_NOT_STARTED},
        {"In Progress", TASK_IN_PROGRESS},
        {"Completed", TASK_COMPLETE},
        {0},
    };
    int status = task_status_by_dates(task);
    if (!p6xml_choice(in, record, "Status", statuses, &status))
        return false;
    task->status = (task_status)status;
    task->record->is_percent_physical =
        span_is(xml_child_text(record, "PercentCompleteType"), "Physical");
    export_set_percent(task, p6xml_amount(record, "PercentComplete", RATE_UNIT), RATE_UNIT);
    return p6xml_hours(in, record, "PlannedDuration", &task->duration) &&
           p6xml_hours(in, record, "RemainingDuration", &task->remaining) &&
           p6xml_hours(in, record, "TotalFloat", &task->total_float);
}

static bool read_constraint(p6xml_reader *in, const xml_element *record, size_t number,
                            task_details *task)
{
    static const char *const names[CONSTRAINTS_PER_TASK][2] = {
        {"PrimaryConstraintType", "PrimaryConstraintDate"},
        {"SecondaryConstraintType", "SecondaryConstraintDate"},
    };
    static const p6xml_word kinds[] = {
        {"Start On", CONSTRAINT_START_ON},
        {"Start On or After", CONSTRAINT_START_ON_OR_AFTER},
        {"Start On or Before", CONSTRAINT_START_ON_OR_BEFORE},
        {"Finish On", CONSTRAINT_FINISH_ON},
        {"Finish On or After", CONSTRAINT_FINISH_ON_OR_AFTER},
        {"Finish On or Before", CONSTRAINT_FINISH_ON_OR_BEFORE},
        {"Mandatory Start", CONSTRAINT_MANDATORY_START},
        {"Mandatory Finish", CONSTRAINT_MANDATORY_FINISH},
        {"As Late As Possible", CONSTRAINT_AS_LATE_AS_POSSIBLE},
        {0},
    };
    int kind = CONSTRAINT_NONE;
    bool is_known = p6xml_choice(in, record, names[number][0], kinds, &kind);
    task->constraint_kinds[number] = is_known ? (constraint_kind)kind : CONSTRAINT_UNKNOWN;
    task->overrides_logic |=
        kind == CONSTRAINT_MANDATORY_START || kind == CONSTRAINT_MANDATORY_FINISH;
    return (is_known ||
            p6xml_text(in, record, names[number][0], &task->record->unknown_constraints[number])) &&
           p6xml_date(in, record, names[number][1], &task->constraint_dates[number]);
}

static bool read_scheduling(p6xml_reader *in, const xml_element *record, task_scheduling *own)
{
    if (!p6xml_date(in, record, "LateFinishDate", &own->late.end))
        return false;
    own->remaining_late.end = own->late.end;
    return p6xml_date(in, record, "LateStartDate", &own->late.start) &&
           field_dates(record, "RemainingLateStartDate", "RemainingLateFinishDate", &own->late,
                       in->error) &&
           field_dates(record, "ExternalEarlyStartDate", "ExternalLateFinishDate", &own->external,
                       in->error) &&
           p6xml_date(in, record, "ExpectedFinishDate", &own->expected_end) &&
           p6xml_date(in, record, "ResumeDate", &own->resume) &&
           p6xml_hours(in, record, "FreeFloat", &own->free_float);
}

static bool read_labels(p6xml_reader *in, const xml_element *record, task_record *task)
{
    label_book *labels = &in->out.labels;
    task->part = label_for(&labels->parts, xml_child_text(record, "WBSObjectId"));
    for (const xml_element *code = xml_child(record, "Code"); code; code = xml_next_namesake(code))
        if (!label_attach(&task->codes,
                          label_for(&labels->codes, xml_child_text(code, "ValueObjectId")),
                          in->pool))
            return p6xml_out_of_memory(in);
    return task->part || p6xml_out_of_memory(in);
}

static bool index_activity(p6xml_reader *in, const xml_element *record, const task_record *task)
{
    span key = xml_child_text(record, "ObjectId");
    const void **slot = key.length ? hash_map_slot(&in->tasks, key) : NULL;
    if (slot && *slot)
        return field_refuse(xml_child(record, "ObjectId"), "is also that of an earlier activity",
                            in->error);
    if (slot)
        *slot = task;
    return slot || !key.length || p6xml_out_of_memory(in);
}

static bool index_by_code(p6xml_reader *in, const task_record *task)
{
    const void **slot = hash_map_slot(&in->open->by_code, task->code);
    if (slot)
        *slot = task;
    return slot || p6xml_out_of_memory(in);
}

static bool name_outside_activity(p6xml_reader *in, const xml_element *record)
{
    const void **slot = hash_map_slot(&in->outside_tasks, xml_child_text(record, "ObjectId"));
    if (slot)
        *slot = arena_printf(in->pool, "%s/%s", text_show(in->open->name).text,
                             text_show(xml_child_text(record, "Id")).text);
    return (slot && *slot) || p6xml_out_of_memory(in);
}

bool p6xml_activity_read(p6xml_reader *in, const xml_element *record)
{
    if (!field_require(record, "Id", in->error))
        return false;
    if (!in->open->own)
        return name_outside_activity(in, record);
    schedule_task *task = export_add_task(&in->out, in->open->own, record->line);
    if (!task || !export_add_scheduling(task->details->record, in->pool))
        return p6xml_out_of_memory(in);
    task_details *own = task->details;
    span calendar_key = xml_child_text(record, "CalendarObjectId");
    own->calendar = calendar_key.length ? p6xml_calendar_use(in, calendar_key, record->line) : NULL;
    return (own->calendar || !calendar_key.length) &&
           p6xml_text(in, record, "Id", &own->record->code) &&
           p6xml_text(in, record, "Name", &own->record->name) &&
           index_activity(in, record, own->record) &&
           (!own->project->is_baseline || index_by_code(in, own->record)) &&
           read_type(in, record, task) && read_timing(in, record, task) &&
           read_progress(in, record, own) && read_constraint(in, record, 0, own) &&
           read_constraint(in, record, 1, own) &&
           read_scheduling(in, record, own->record->scheduling) &&
           read_labels(in, record, own->record);
}

/* An export has no floats, so they are measured between its dates, as P6 would show them. */
static void settle_float(task_details *task)
{
    const task_record *record = task->record;
    if (task->total_float != SCHEDULE_BLANK || task->status == TASK_COMPLETE ||
        !task->calendar->is_readable)
        return;
    int64_t at_start =
        export_float_between(task, record->forecast.start, record->scheduling->late.start);
    int64_t at_end = export_float_between(task, record->forecast.end, record->scheduling->late.end);
    task->total_float = float_by_rule(task->project->options.floats, at_start, at_end);
}

bool p6xml_activities_settle(p6xml_reader *in)
{
    const schedule_task *tasks = (const schedule_task *)in->out.tasks.bytes;
    for (size_t i = 0; i < in->out.model->task_count; i++) {
        task_details *task = tasks[i].details;
        if (!task->calendar)
            task->calendar = task->project->calendar;
        if (!task->calendar)
            task->calendar = p6xml_calendar_use(in, SPAN(""), task->record->line);
        if (!task->calendar)
            return false;
        settle_float(task);
    }
    return true;
}
