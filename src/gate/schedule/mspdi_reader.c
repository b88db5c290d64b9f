#include "gate/schedule/mspdi_reader.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/decode.h"
#include "gate/schedule/mspdi_calendar.h"

/* What can be settled only when the whole file has been read. */
typedef struct task_source {
    struct task_source *next;
    schedule_task *own;
    span calendar_uid;
    int64_t late_end;
} task_source;

typedef struct percentage_lag {
    struct percentage_lag *next;
    schedule_link *link; /* whose lag is in hundredths of a per cent until then */
} percentage_lag;

typedef struct {
    schedule_file schedule;
    schedule_project *project;
    mspdi_calendars calendars;
    hash_map tasks;       /* by UID */
    hash_map assignments; /* how many each task's UID has */
    task_source *sources;
    percentage_lag *percentages;
    span title, calendar_uid;
    int64_t minutes_per_day;
    bool honours_constraints;
    fault *error;
} mspdi_reader;

enum { SECONDS_PER_TENTH_OF_MINUTE = 6, ESTIMATED = 32, PERCENT = 19, ELAPSED_PERCENT = 20 };

static bool is_elapsed_unit(int64_t format)
{
    format %= ESTIMATED;
    return format == ELAPSED_PERCENT || (format >= 4 && format <= 12 && format % 2 == 0);
}

static bool read_unit(mspdi_reader *in, const xml_element *field, int64_t *format)
{
    *format = 0;
    return mspdi_integer(field, 0, 2 * ESTIMATED - 1, format, in->error);
}

static bool read_lag(mspdi_reader *in, const xml_element *record, schedule_link *link)
{
    int64_t format;
    if (!read_unit(in, xml_child(record, "LagFormat"), &format))
        return false;
    link->is_elapsed = is_elapsed_unit(format);
    const xml_element *lag = xml_child(record, "LinkLag");
    if (format % ESTIMATED != PERCENT && format % ESTIMATED != ELAPSED_PERCENT)
        return mspdi_amount(lag, SECONDS_PER_TENTH_OF_MINUTE, &link->lag, in->error);
    percentage_lag *pending = arena_alloc(in->schedule.pool, sizeof *pending);
    if (!pending)
        return fault_out_of_memory(in->error);
    *pending = (percentage_lag){in->percentages, link};
    in->percentages = pending;
    return mspdi_amount(lag, 100, &link->lag, in->error);
}

static bool read_link(mspdi_reader *in, const xml_element *record, schedule_task *task)
{
    static const char *const types[] = {"FF", "FS", "SF", "SS"};
    schedule_link *link = schedule_add_link(&in->schedule, task, record->line);
    if (!link)
        return fault_out_of_memory(in->error);
    link->is_external = mspdi_flag(record, "CrossProject");
    int64_t type = 1;
    if (!mspdi_integer(xml_child(record, "Type"), 0, 3, &type, in->error) ||
        !(link->is_external || mspdi_require(record, "PredecessorUID", in->error)))
        return false;
    link->type = types[type];
    return mspdi_text(xml_child(record, "PredecessorUID"), in->schedule.pool, &link->key,
                      in->error) &&
           read_lag(in, record, link);
}

static bool read_dates(mspdi_reader *in, const xml_element *record, const char *start,
                       const char *end, schedule_dates *dates)
{
    return mspdi_date(xml_child(record, start), &dates->start, in->error) &&
           mspdi_date(xml_child(record, end), &dates->end, in->error);
}

static bool read_children(mspdi_reader *in, const xml_element *record, schedule_task *task)
{
    for (const xml_element *child = record->first_child; child; child = child->next) {
        if (xml_is(child, "PredecessorLink") && !read_link(in, child, task))
            return false;
        span number = xml_is(child, "Baseline") ? xml_child_text(child, "Number") : SPAN("other");
        if ((span_is(number, "0") || !number.length) &&
            !read_dates(in, child, "Start", "Finish", &task->baseline))
            return false;
    }
    return true;
}

static bool read_constraint(mspdi_reader *in, const xml_element *record, schedule_task *task)
{
    static const struct {
        const char *kind;
        bool can_override;
    } kinds[] = {
        {"", false},
        {"as_late_as_possible", false},
        {"start_on", true},
        {"finish_on", true},
        {"start_on_or_after", false},
        {"start_on_or_before", true},
        {"finish_on_or_after", false},
        {"finish_on_or_before", true},
    };
    int64_t type = 0;
    if (!mspdi_integer(xml_child(record, "ConstraintType"), 0, COUNT_OF(kinds) - 1, &type,
                       in->error))
        return false;
    task->constraints[0] = (schedule_constraint){span_of(kinds[type].kind), SCHEDULE_BLANK};
    task->overrides_logic = kinds[type].can_override;
    return type < 2 ||
           mspdi_date(xml_child(record, "ConstraintDate"), &task->constraints[0].date, in->error);
}

static bool read_lengths(mspdi_reader *in, const xml_element *record, schedule_task *task)
{
    int64_t format;
    if (!read_unit(in, xml_child(record, "DurationFormat"), &format))
        return false;
    task->is_elapsed = is_elapsed_unit(format);
    return mspdi_duration(xml_child(record, "Duration"), &task->duration, in->error) &&
           mspdi_duration(xml_child(record, "RemainingDuration"), &task->remaining, in->error) &&
           mspdi_amount(xml_child(record, "TotalSlack"), SECONDS_PER_TENTH_OF_MINUTE,
                        &task->total_float, in->error);
}

static void read_kind(const xml_element *record, schedule_task *task)
{
    task->type = mspdi_flag(record, "Milestone") ? "milestone" : "task";
    if (mspdi_flag(record, "Summary") || span_is(task->id, "0"))
        task->type = "summary";
    task->status = task->actual.start == SCHEDULE_BLANK ? "not_started" : "in_progress";
    if (task->actual.end != SCHEDULE_BLANK ||
        span_is(xml_child_text(record, "PercentComplete"), "100"))
        task->status = "complete";
    task->is_manual = mspdi_flag(record, "Manual");
    task->is_inactive = xml_child_text(record, "Active").length && !mspdi_flag(record, "Active");
}

static bool index_task(mspdi_reader *in, const xml_element *uid, schedule_task *task)
{
    if (!mspdi_text(uid, in->schedule.pool, &task->id, in->error))
        return false;
    const void **slot = hash_map_slot(&in->tasks, task->id);
    if (!slot)
        return fault_out_of_memory(in->error);
    if (*slot)
        return mspdi_refuse(uid, "is also that of an earlier task", in->error);
    *slot = task;
    return true;
}

static bool read_task(mspdi_reader *in, const xml_element *record)
{
    arena *pool = in->schedule.pool;
    schedule_task *task = schedule_add_task(&in->schedule, in->project, record->line);
    task_source *source = task ? arena_alloc(pool, sizeof *source) : NULL;
    if (!source)
        return fault_out_of_memory(in->error);
    *source = (task_source){.next = in->sources, .own = task, .late_end = SCHEDULE_BLANK};
    in->sources = source;
    if (!mspdi_require(record, "UID", in->error) ||
        !index_task(in, xml_child(record, "UID"), task) ||
        !read_dates(in, record, "ActualStart", "ActualFinish", &task->actual))
        return false;
    read_kind(record, task);
    return mspdi_text(xml_child(record, "Name"), pool, &task->name, in->error) &&
           mspdi_text(xml_child(record, "CalendarUID"), pool, &source->calendar_uid, in->error) &&
           read_dates(in, record, "Start", "Finish", &task->forecast) &&
           mspdi_date(xml_child(record, "LateFinish"), &source->late_end, in->error) &&
           read_lengths(in, record, task) && read_constraint(in, record, task) &&
           read_children(in, record, task);
}

/* A task that nobody works on has an assignment too, to a resource whose UID is not positive. */
static bool read_assignment(mspdi_reader *in, const xml_element *record)
{
    char first = span_first(xml_child_text(record, "ResourceUID"));
    if (!ascii_is_digit(first) || first == '0')
        return true;
    const void **slot = hash_map_slot(&in->assignments, xml_child_text(record, "TaskUID"));
    if (slot && !*slot)
        *slot = arena_zeroed(in->schedule.pool, 1, sizeof(uint32_t));
    if (!slot || !*slot)
        return fault_out_of_memory(in->error);
    ++*(uint32_t *)*slot;
    return true;
}

static bool read_setting(mspdi_reader *in, const xml_element *field)
{
    if (xml_is(field, "Name"))
        return mspdi_text(field, in->schedule.pool, &in->project->name, in->error);
    if (xml_is(field, "Title"))
        return mspdi_text(field, in->schedule.pool, &in->title, in->error);
    if (xml_is(field, "CalendarUID"))
        return mspdi_text(field, in->schedule.pool, &in->calendar_uid, in->error);
    if (xml_is(field, "StatusDate"))
        return mspdi_date(field, &in->project->data_date, in->error);
    if (xml_is(field, "MinutesPerDay"))
        return mspdi_integer(field, 0, MINUTES_PER_DAY, &in->minutes_per_day, in->error);
    if (xml_is(field, "WeekStartDay"))
        return mspdi_integer(field, 0, DAYS_PER_WEEK, &in->calendars.week_start, in->error);
    if (xml_is(field, "HonorConstraints"))
        in->honours_constraints = xml_is_true(span_trimmed(field->text));
    return true;
}

static bool visit(void *reader, const xml_element *element)
{
    mspdi_reader *in = reader;
    const xml_element *parent = element->parent;
    if (parent && !parent->parent)
        return read_setting(in, element);
    if (xml_is(parent, "Tasks") && !xml_is(element, "Task"))
        return fault_at(in->error, (position){element->line, 1}, "expected <Task>, found <%s>",
                        text_show(element->name).text);
    if (xml_is(parent, "Tasks"))
        return mspdi_flag(element, "IsNull") || read_task(in, element);
    if (xml_is(parent, "Calendars"))
        return mspdi_calendar_read(&in->calendars, element);
    return !xml_is(parent, "Assignments") || read_assignment(in, element);
}

static bool check_root(void *reader, const xml_element *root)
{
    mspdi_reader *in = reader;
    position at = {root->line, 1};
    in->project->line = root->line;
    if (xml_is(root, "APIBusinessObjects") || xml_is(root, "BusinessObjects"))
        return fault_at(in->error, at,
                        "this is P6's own XML; export the project as 'Primavera PM - (XER)'");
    return xml_is(root, "Project") ||
           fault_at(in->error, at,
                    "the root is <%s>, but the only XML that can be read is MS Project's, whose "
                    "root is <Project>",
                    text_show(root->name).text);
}

/* Some programs write no slack where there is none, but they do write the late dates. */
static void settle_float(const task_source *source)
{
    schedule_task *task = source->own;
    if (task->total_float == SCHEDULE_BLANK && task->calendar->is_readable &&
        source->late_end != SCHEDULE_BLANK && task->forecast.end != SCHEDULE_BLANK)
        task->total_float =
            calendar_seconds_between(&task->calendar->hours, task->forecast.end, source->late_end);
}

static bool settle_task(mspdi_reader *in, const task_source *source)
{
    schedule_task *task = source->own;
    bool has_calendar = ascii_is_digit(span_first(source->calendar_uid));
    task->calendar = has_calendar
                         ? mspdi_calendar_use(&in->calendars, source->calendar_uid, task->line)
                         : in->project->calendar;
    if (!task->calendar)
        return false;
    const uint32_t *resources = hash_map_get(&in->assignments, task->id);
    task->resources = resources ? *resources : 0;
    task->overrides_logic &= in->honours_constraints;
    settle_float(source);
    for (schedule_link *link = task->first_link; link; link = link->next)
        link->predecessor = (schedule_task *)hash_map_get(&in->tasks, link->key);
    return true;
}

static bool settle_percentage(mspdi_reader *in, schedule_link *link)
{
    int64_t duration = link->predecessor ? link->predecessor->duration : 0;
    if (duration == SCHEDULE_BLANK || __builtin_mul_overflow(link->lag, duration, &link->lag))
        return fault_at(in->error, (position){link->line, 1},
                        "this lag is a percentage of a <Duration> that is absent or too long");
    link->lag /= 10000;
    return true;
}

static bool settle(mspdi_reader *in)
{
    schedule_project *project = in->project;
    project->name = in->title.length ? in->title : project->name;
    project->calendar = mspdi_calendar_use(&in->calendars, in->calendar_uid, project->line);
    if (!project->calendar)
        return false;
    if (in->minutes_per_day)
        project->calendar->day_seconds = in->minutes_per_day * 60;
    for (const task_source *source = in->sources; source; source = source->next)
        if (!settle_task(in, source))
            return false;
    for (const percentage_lag *each = in->percentages; each; each = each->next)
        if (!settle_percentage(in, each->link))
            return false;
    return true;
}

/* expat copies what it is given, so it gets a little at a time. */
static bool next_chunk(void *rest, span *chunk)
{
    enum { CHUNK_BYTES = 1 << 20 };
    *chunk = *(span *)rest;
    chunk->length = chunk->length < CHUNK_BYTES ? chunk->length : CHUNK_BYTES;
    *(span *)rest = span_after(*(span *)rest, chunk->length);
    return true;
}

bool mspdi_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    if (span_starts_with(bytes, SPAN("\xd0\xcf\x11\xe0")))
        return fault_set(error, "this is MS Project's own .mpp format; use Save As and choose "
                                "'XML Format (*.xml)'");
    if (options.encoding && !decode_text(bytes, options.encoding, pool, &bytes, error))
        return false;
    mspdi_reader in = {
        .schedule = {.source = "ms_project", .ids_are_hidden = true, .pool = pool},
        .calendars = {.schedule = &in.schedule, .error = error},
        .calendar_uid = SPAN("1"),
        .error = error,
    };
    in.project = schedule_add_project(&in.schedule, 1);
    if (!in.project || !hash_map_init(&in.calendars.by_uid, pool, 0) ||
        !hash_map_init(&in.tasks, pool, 0) || !hash_map_init(&in.assignments, pool, 0))
        return fault_out_of_memory(error);
    in.project->name = SPAN("");
    in.project->lag_calendar = "successor";
    xml_visitor visitor = {check_root, visit, 2, &in, .is_utf8 = options.encoding != NULL};
    return xml_read(&visitor, next_chunk, &bytes, error) && settle(&in) &&
           schedule_to_tree(&in.schedule, options, result, error);
}
