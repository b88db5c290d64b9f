#include "gate/schedule/mspdi_reader.h"

#include "base/text.h"
#include "formats/decode.h"
#include "gate/schedule/mspdi_reading.h"

static bool read_setting(mspdi_reader *in, const xml_element *field)
{
    if (xml_is(field, "Name"))
        return field_text(field, in->pool, &in->project->name, in->error);
    if (xml_is(field, "Title"))
        return field_text(field, in->pool, &in->title, in->error);
    if (xml_is(field, "CalendarUID"))
        return field_text(field, in->pool, &in->calendar_uid, in->error);
    if (xml_is(field, "StatusDate"))
        return field_date(field, &in->project->data_date, in->error);
    if (xml_is(field, "MinutesPerDay"))
        return field_integer(field, 0, MINUTES_PER_DAY, &in->minutes_per_day, in->error);
    if (xml_is(field, "WeekStartDay"))
        return field_integer(field, 0, DAYS_PER_WEEK, &in->calendars.week_start, in->error);
    return mspdi_option_read(in, field);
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
        return field_flag(element, "IsNull") || mspdi_task_read(in, element);
    if (xml_is(parent, "Calendars"))
        return mspdi_calendar_read(&in->calendars, element);
    if (xml_is(parent, "Resources"))
        return mspdi_resource_read(in, element);
    if (xml_is(parent, "ExtendedAttributes"))
        return mspdi_field_read(in, element);
    return !xml_is(parent, "Assignments") || mspdi_assignment_read(in, element);
}

static bool check_root(void *reader, const xml_element *root)
{
    mspdi_reader *in = reader;
    position at = {root->line, 1};
    in->project->line = root->line;
    if (xml_is(root, "APIBusinessObjects") || xml_is(root, "BusinessObjects"))
        return fault_at(in->error, at, "this is P6's own XML; give --input-format p6xml");
    return xml_is(root, "Project") ||
           fault_at(in->error, at,
                    "the root is <%s>, but the only XML that can be read is MS Project's, whose "
                    "root is <Project>, P6's, whose root is <APIBusinessObjects>, and JUnit's, "
                    "whose root is <testsuites> or <testsuite>",
                    text_show(root->name).text);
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
    return mspdi_tasks_settle(in) && mspdi_assignments_settle(in);
}

static bool start(mspdi_reader *in, errata_set *met)
{
    if (export_start(&in->out, PROGRAM_MS_PROJECT, in->pool, met))
        in->project = schedule_add_project(in->out.model, 1);
    if (!in->project || !hash_map_init(&in->calendars.by_uid, in->pool, 0) ||
        !hash_map_init(&in->tasks, in->pool, 0))
        return fault_out_of_memory(in->error);
    in->end_of_assignments = &in->assignments;
    in->project->name = SPAN("");
    in->project->lags = LAG_ON_SUCCESSOR;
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
        .pool = pool,
        .calendars = {.out = &in.out, .error = error},
        .calendar_uid = SPAN("1"),
        .error = error,
    };
    xml_visitor visitor = {check_root, visit, 2, &in, .is_utf8 = options.encoding != NULL};
    bool ok = start(&in, options.errata) && xml_read_bytes(&visitor, bytes, error) && settle(&in) &&
              export_finish(&in.out, options, result, error) &&
              export_read_later(&in.out, mspdi_read_scheduling, &in, sizeof in, error);
    export_free(&in.out);
    return ok;
}
