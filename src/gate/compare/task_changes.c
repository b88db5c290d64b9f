/* Changes to what a task is: whether it is there, its name, type, duration and constraints. */
#include "gate/compare/pairing.h"

#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"
#include "model/show.h"

static value member_or_null(pairing *in, const schedule_task *task, const char *key)
{
    const value *member = task ? task_origin(task, key) : NULL;
    return member ? *member : builder_null(&in->out);
}

static void record_presence(pairing *in, task_pair pair)
{
    const schedule_task *task = pair.new ? pair.new : pair.old;
    const value *end = task_origin(task, "end");
    bool is_complete = task->details->status == TASK_COMPLETE;
    buffer_add_string(&in->words, pair.new ? "it was added" : "it was deleted");
    if (value_is(end, VALUE_TEXT))
        buffer_printf(&in->words, "; it %s %s",
                      is_complete ? "finished on"
                      : pair.new  ? "is to finish on"
                                  : "was to finish on",
                      pairing_show(end).text);
    pairing_record(in, (change){pair.new ? CHANGE_TASK_ADDED : CHANGE_TASK_DELETED, task,
                                .from = member_or_null(in, pair.old, "name"),
                                .to = member_or_null(in, pair.new, "name")});
}

static void compare_name(pairing *in, task_pair pair)
{
    change found = {CHANGE_TASK_RENAMED, pair.new, .from = member_or_null(in, pair.old, "name"),
                    .to = member_or_null(in, pair.new, "name")};
    if (!pairing_values_differ(in, &found.from, &found.to))
        return;
    buffer_printf(&in->words, "it was called %s", value_show(&found.from).text);
    pairing_record(in, found);
}

/* A word for the type of `task` that sets it apart from `other`, or NULL if they are of one
 * type. */
static const char *type_word(const schedule_task *task, const schedule_task *other)
{
    const task_details *own = task->details;
    const task_details *theirs = other->details;
    if (task->kind != other->kind)
        return task_kind_words[task->kind];
    if (own->is_inactive != theirs->is_inactive)
        return own->is_inactive ? "inactive" : "active";
    if (own->is_manual != theirs->is_manual)
        return own->is_manual ? "manual" : "automatic";
    if (own->is_resource_dependent != theirs->is_resource_dependent)
        return own->is_resource_dependent ? "resource_dependent" : "task";
    if (!own->record || !theirs->record)
        return NULL;
    if (own->is_elapsed != theirs->is_elapsed && task->kind == KIND_TASK)
        return own->is_elapsed ? "elapsed" : "working_time";
    if (own->record->is_finish_milestone == theirs->record->is_finish_milestone)
        return NULL;
    return own->record->is_finish_milestone ? "finish_milestone" : "start_milestone";
}

static void compare_type(pairing *in, task_pair pair)
{
    const char *was = type_word(pair.old, pair.new);
    if (!was)
        return;
    change found = {CHANGE_TYPE, pair.new, .from = builder_text(&in->out, span_of(was)),
                    .to = builder_text(&in->out, span_of(type_word(pair.new, pair.old)))};
    buffer_add_string(&in->words, "its type went ");
    pairing_add_move(in, &found.from, &found.to);
    pairing_record(in, found);
}

static void record_duration(pairing *in, task_pair pair, const char *field, int64_t from,
                            int64_t to)
{
    change found = {CHANGE_DURATION, pair.new, .field = field,
                    .from = length_value(&in->out, from, task_day_seconds(pair.old->details)),
                    .to = length_value(&in->out, to, task_day_seconds(pair.new->details))};
    buffer_printf(&in->words, "its %s went ",
                  strcmp(field, "duration") == 0 ? field : "remaining duration");
    pairing_add_move(in, &found.from, &found.to);
    buffer_add_string(&in->words, " days");
    pairing_record(in, found);
}

/* Records a new duration. A change to what is left of started work is progress, and MS Project's
 * duration includes that, so there started work is skipped. */
static void compare_duration(pairing *in, task_pair pair)
{
    const task_details *old = pair.old->details;
    const task_details *new = pair.new->details;
    bool has_begun = old->status != TASK_NOT_STARTED || new->status != TASK_NOT_STARTED;
    if (task_spans_others(pair.old) || task_spans_others(pair.new) ||
        (has_begun && in->new.model->program == PROGRAM_MS_PROJECT))
        return;
    bool has_records = old->record && new->record;
    value old_days = member_or_null(in, pair.old, "duration_days");
    value new_days = member_or_null(in, pair.new, "duration_days");
    if (lengths_differ(old->duration, new->duration) &&
        (has_records || pairing_values_differ(in, &old_days, &new_days)))
        record_duration(in, pair, "duration", old->duration, new->duration);
    else if (!has_begun && lengths_differ(old->remaining, new->remaining))
        record_duration(in, pair, "remaining", old->remaining, new->remaining);
}

typedef struct {
    value type, date;
} constraint;

static value constraint_value(pairing *in, constraint own)
{
    if (own.type.kind == VALUE_NULL)
        return own.type;
    size_t mark = builder_open(&in->out);
    builder_put(&in->out, SPAN("type"), own.type);
    builder_put(&in->out, SPAN("date"), own.date);
    return builder_close_object(&in->out, mark);
}

static void add_constraint(pairing *in, constraint own)
{
    buffer_add_string(&in->words, pairing_show(&own.type).text);
    if (own.type.kind != VALUE_NULL && own.date.kind != VALUE_NULL)
        buffer_printf(&in->words, " %s", pairing_show(&own.date).text);
}

static void record_constraint(pairing *in, task_pair pair, const char *field, constraint from,
                              constraint to)
{
    buffer_add_string(&in->words, "its constraint went from ");
    add_constraint(in, from);
    buffer_add_string(&in->words, " to ");
    add_constraint(in, to);
    change found = {CHANGE_CONSTRAINT, pair.new, .field = field,
                    .from = constraint_value(in, from)};
    found.to = constraint_value(in, to);
    pairing_record(in, found);
}

static void compare_constraint(pairing *in, task_pair pair, size_t number)
{
    static const char *const keys[][2] = {{"constraint", "constraint_date"},
                                          {"second_constraint", "second_constraint_date"}};
    constraint from = {member_or_null(in, pair.old, keys[number][0]),
                       member_or_null(in, pair.old, keys[number][1])};
    constraint to = {member_or_null(in, pair.new, keys[number][0]),
                     member_or_null(in, pair.new, keys[number][1])};
    constraint_kind kind = pair.new->details->constraint_kinds[number];
    bool has_date = kind != CONSTRAINT_NONE && kind != CONSTRAINT_AS_LATE_AS_POSSIBLE;
    if (pairing_values_differ(in, &from.type, &to.type) ||
        (has_date && dates_differ(pair.old->details->constraint_dates[number],
                                  pair.new->details->constraint_dates[number])))
        record_constraint(in, pair, keys[number][0], from, to);
}

static constraint dated_constraint(pairing *in, const char *name, schedule_date date)
{
    value type =
        date_is_given(date) ? builder_text(&in->out, span_of(name)) : builder_null(&in->out);
    return (constraint){type, instant_value(&in->out, date_seconds(date))};
}

static void compare_date(pairing *in, task_pair pair, const char *name, schedule_date old,
                         schedule_date new)
{
    if (!dates_differ(old, new))
        return;
    constraint from = dated_constraint(in, name, old);
    record_constraint(in, pair, name, from, dated_constraint(in, name, new));
}

static void compare_levelling_delay(pairing *in, task_pair pair, int64_t old, int64_t new)
{
    if (!lengths_differ(old, new))
        return;
    change found = {CHANGE_CONSTRAINT, pair.new, .field = "levelling_delay_hours",
                    .from = length_value(&in->out, old, SECONDS_PER_HOUR)};
    found.to = length_value(&in->out, new, SECONDS_PER_HOUR);
    buffer_add_string(&in->words, "its levelling delay went ");
    pairing_add_move(in, &found.from, &found.to);
    buffer_add_string(&in->words, " hours");
    pairing_record(in, found);
}

/* Records changes to deadlines, external dates and the like. They hold a task as a constraint does,
 * but only an export has them. */
static void compare_other_holds(pairing *in, task_pair pair)
{
    const task_scheduling *old = pair.old->details->record->scheduling;
    const task_scheduling *new = pair.new->details->record->scheduling;
    compare_date(in, pair, "deadline", old->deadline, new->deadline);
    if (pair.new->details->status != TASK_COMPLETE)
        compare_date(in, pair, "external_late_finish", old->external.end, new->external.end);
    if (pair.new->details->status != TASK_NOT_STARTED)
        return;
    compare_date(in, pair, "expected_finish", old->expected_end, new->expected_end);
    compare_date(in, pair, "external_early_start", old->external.start, new->external.start);
    compare_levelling_delay(in, pair, old->levelling_delay, new->levelling_delay);
    if (pair.old->details->is_manual && pair.new->details->is_manual)
        compare_date(in, pair, "manual_start", pair.old->start, pair.new->start);
}

void compare_task(pairing *in, task_pair pair)
{
    if (!pair.old || !pair.new) {
        record_presence(in, pair);
        return;
    }
    compare_name(in, pair);
    compare_type(in, pair);
    compare_duration(in, pair);
    for (size_t i = 0; i < CONSTRAINTS_PER_TASK; i++)
        compare_constraint(in, pair, i);
    if (in->old.is_export && in->new.is_export)
        compare_other_holds(in, pair);
}
