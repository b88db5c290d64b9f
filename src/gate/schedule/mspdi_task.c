/* The tasks of an MS Project XML file, and their links. */
#include "gate/schedule/mspdi_reading.h"

#include "base/pieces.h"
#include "base/text.h"

/* What can be settled only when the whole file has been read. */
typedef struct task_source {
    struct task_source *next;
    task_details *own;
    span calendar_uid;
} task_source;

enum { ESTIMATED = 32, PERCENT = 19, ELAPSED_PERCENT = 20 };

bool mspdi_unit_is_elapsed(int64_t format)
{
    format %= ESTIMATED;
    return format == ELAPSED_PERCENT || (format >= 4 && format <= 12 && format % 2 == 0);
}

static bool read_unit(mspdi_reader *in, const xml_element *field, int64_t *format)
{
    *format = 0;
    return field_integer(field, 0, 2 * ESTIMATED - 1, format, in->error);
}

static bool read_lag(mspdi_reader *in, const xml_element *record, export_link *link)
{
    int64_t format;
    if (!read_unit(in, xml_child(record, "LagFormat"), &format))
        return false;
    link->own.is_elapsed = mspdi_unit_is_elapsed(format);
    link->is_percentage = format % ESTIMATED == PERCENT || format % ESTIMATED == ELAPSED_PERCENT;
    return field_amount(xml_child(record, "LinkLag"),
                        link->is_percentage ? 100 : SECONDS_PER_TENTH_OF_MINUTE, &link->own.lag,
                        in->error);
}

static bool read_link(mspdi_reader *in, const xml_element *record, task_details *task)
{
    static const link_type types[] = {LINK_FF, LINK_FS, LINK_SF, LINK_SS};
    export_link *link = export_add_link(&in->out, task->record, record->line);
    if (!link)
        return fault_out_of_memory(in->error);
    link->own.is_external = field_flag(record, "CrossProject");
    int64_t type = 1;
    if (!field_integer(xml_child(record, "Type"), 0, 3, &type, in->error) ||
        !(link->own.is_external || field_require(record, "PredecessorUID", in->error)))
        return false;
    link->own.type = types[type];
    return field_text(xml_child(record, "PredecessorUID"), in->pool, &link->record.key,
                      in->error) &&
           read_lag(in, record, link);
}

static bool read_baseline(mspdi_reader *in, const xml_element *record, task_details *task)
{
    int64_t *duration = &task->record->baseline_duration;
    if (!field_duration(xml_child(record, "Duration"), duration, in->error))
        *duration = SCHEDULE_BLANK;
    return field_dates(record, "Start", "Finish", &task->baseline, in->error);
}

static bool read_children(mspdi_reader *in, const xml_element *record, task_details *task)
{
    for (const xml_element *child = record->first_child; child; child = child->next) {
        if (xml_is(child, "PredecessorLink") && !read_link(in, child, task))
            return false;
        span number = xml_is(child, "Baseline") ? xml_child_text(child, "Number") : SPAN("other");
        if ((span_is(number, "0") || !number.length) && !read_baseline(in, child, task))
            return false;
    }
    return true;
}

static bool read_constraint(mspdi_reader *in, const xml_element *record, task_details *task)
{
    static const struct {
        constraint_kind kind;
        bool can_override;
    } kinds[] = {
        {CONSTRAINT_NONE, false},
        {CONSTRAINT_AS_LATE_AS_POSSIBLE, false},
        {CONSTRAINT_START_ON, true},
        {CONSTRAINT_FINISH_ON, true},
        {CONSTRAINT_START_ON_OR_AFTER, false},
        {CONSTRAINT_START_ON_OR_BEFORE, true},
        {CONSTRAINT_FINISH_ON_OR_AFTER, false},
        {CONSTRAINT_FINISH_ON_OR_BEFORE, true},
    };
    int64_t type = 0;
    if (!field_integer(xml_child(record, "ConstraintType"), 0, COUNT_OF(kinds) - 1, &type,
                       in->error))
        return false;
    task->constraint_kinds[0] = kinds[type].kind;
    task->overrides_logic = kinds[type].can_override;
    return type < 2 ||
           field_date(xml_child(record, "ConstraintDate"), &task->constraint_dates[0], in->error);
}

static bool read_lengths(mspdi_reader *in, const xml_element *record, task_details *task)
{
    int64_t format;
    if (!read_unit(in, xml_child(record, "DurationFormat"), &format))
        return false;
    task->is_elapsed = mspdi_unit_is_elapsed(format);
    return field_duration(xml_child(record, "Duration"), &task->duration, in->error) &&
           field_duration(xml_child(record, "RemainingDuration"), &task->remaining, in->error) &&
           field_amount(xml_child(record, "TotalSlack"), SECONDS_PER_TENTH_OF_MINUTE,
                        &task->total_float, in->error);
}

static void read_kind(const xml_element *record, schedule_task *task)
{
    task_details *own = task->details;
    task->kind = field_flag(record, "Milestone") ? KIND_MILESTONE : KIND_TASK;
    if (field_flag(record, "Summary") || span_is(own->record->code, "0"))
        task->kind = KIND_SUMMARY;
    own->status = task_status_by_dates(own);
    if (span_is(xml_child_text(record, "PercentComplete"), "100"))
        own->status = TASK_COMPLETE;
    own->record->is_stand_in = field_flag(record, "ExternalTask");
    own->is_manual = field_flag(record, "Manual");
    own->is_inactive = field_is_off(record, "Active");
}

static bool index_task(mspdi_reader *in, const xml_element *uid, task_record *task)
{
    if (!field_text(uid, in->pool, &task->code, in->error))
        return false;
    const void **slot = hash_map_slot(&in->tasks, task->code);
    if (!slot)
        return fault_out_of_memory(in->error);
    if (*slot)
        return field_refuse(uid, "is also that of an earlier task", in->error);
    *slot = task;
    return true;
}

bool mspdi_task_read(mspdi_reader *in, const xml_element *record)
{
    schedule_task *task = export_add_task(&in->out, in->project, record->line);
    task_source *source = task ? arena_alloc(in->pool, sizeof *source) : NULL;
    if (!source)
        return fault_out_of_memory(in->error);
    task_details *own = task->details;
    *source = (task_source){.next = in->sources, .own = own};
    in->sources = source;
    if (!field_require(record, "UID", in->error) ||
        !index_task(in, xml_child(record, "UID"), own->record) ||
        !field_dates(record, "ActualStart", "ActualFinish", &own->actual, in->error) ||
        !field_dates(record, "Start", "Finish", &own->record->forecast, in->error))
        return false;
    read_kind(record, task);
    export_date_task(task, (schedule_dates){0});
    return field_text(xml_child(record, "Name"), in->pool, &own->record->name, in->error) &&
           field_text(xml_child(record, "CalendarUID"), in->pool, &source->calendar_uid,
                      in->error) &&
           mspdi_task_scheduling_read(in, record, own) &&
           field_date(xml_child(record, "LateFinish"), &own->record->scheduling->late.end,
                      in->error) &&
           read_lengths(in, record, own) && read_constraint(in, record, own) &&
           read_children(in, record, own) && mspdi_labels_read(in, record, own);
}

/* Some programs write no slack where there is none, but they do write the late dates. */
static void settle_float(task_details *task)
{
    const task_record *record = task->record;
    if (task->total_float == SCHEDULE_BLANK && task->calendar->is_readable)
        task->total_float =
            export_float_between(task, record->forecast.end, record->scheduling->late.end);
}

static bool settle_task(mspdi_reader *in, const task_source *source)
{
    task_details *task = source->own;
    bool has_calendar = ascii_is_digit(span_first(source->calendar_uid));
    task->calendar =
        has_calendar ? mspdi_calendar_use(&in->calendars, source->calendar_uid, task->record->line)
                     : in->project->calendar;
    if (!task->calendar)
        return false;
    task->overrides_logic &= in->project->options.honours_constraints;
    settle_float(task);
    return true;
}

/* Gives the predecessor in another project a name that no task has, since its UID could be that of
 * a task in this one. */
static bool name_external_predecessor(mspdi_reader *in, link_record *link)
{
    errata_note(in->out.model->errata, ERRATUM_LINK_TARGET);
    const char *name = arena_printf(in->pool, "another project/%s", text_show(link->key).text);
    if (!name)
        return fault_out_of_memory(in->error);
    link->key = span_of(name);
    return !hash_map_get(&in->tasks, link->key) ||
           fault_at(in->error, (position){link->line, 1},
                    "this link is from another project, but a task has the <UID> %s; a <UID> "
                    "must be a number",
                    text_quote(link->key).text);
}

static bool settle_link(mspdi_reader *in, export_link *link)
{
    const task_record *from = hash_map_get(&in->tasks, link->record.key);
    if (link->own.is_external && (from ? !from->is_stand_in : text_is_blank(link->record.key))) {
        from = NULL;
        if (!name_external_predecessor(in, &link->record))
            return false;
    }
    link->own.predecessor = from ? from->index : NO_TASK;
    if (!link->is_percentage)
        return true;
    int64_t *lag = &link->own.lag;
    link->record.percent = *lag >= INT32_MIN && *lag <= INT32_MAX ? (int32_t)*lag : 0;
    int64_t duration = from ? export_task_of(&in->out, from)->details->duration : 0;
    if (duration == SCHEDULE_BLANK || __builtin_mul_overflow(*lag, duration, lag))
        return fault_at(in->error, (position){link->record.line, 1},
                        "this lag is a percentage of a <Duration> that is absent or too long");
    *lag /= 10000;
    return true;
}

/* Tasks and links are both settled from the last to the first. That order decides which error is
 * given, and traces record the error. */
bool mspdi_tasks_settle(mspdi_reader *in)
{
    for (const task_source *source = in->sources; source; source = source->next)
        if (!settle_task(in, source))
            return false;
    for (size_t left = export_link_count(&in->out); left > 0; left--)
        if (!settle_link(in, export_link_at(&in->out, left - 1)))
            return false;
    return true;
}
