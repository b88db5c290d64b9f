#include "gate/schedule/p6xml_reader.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/decode.h"
#include "gate/schedule/p6xml_reading.h"

static bool is_root(const xml_element *element)
{
    return xml_is(element, "APIBusinessObjects") || xml_is(element, "BusinessObjects");
}

static bool is_project(const xml_element *element)
{
    return xml_is(element, "Project") || xml_is(element, "BaselineProject");
}

/* A project holds its activities, so it is too large to be one record. */
static bool is_whole_record(const xml_element *element)
{
    return !is_project(element) && !xml_is(element, "ProjectList");
}

static bool open_project(p6xml_reader *in, const xml_element *element)
{
    p6xml_project *added = arena_zeroed(in->pool, 1, sizeof *added);
    if (!added || !hash_map_init(&added->by_code, in->pool, 0))
        return p6xml_out_of_memory(in);
    added->next = in->projects;
    added->name = SPAN("");
    added->first_task = in->out.model->task_count;
    in->open = in->projects = added;
    if (xml_is_true(xml_attribute(element, "external")))
        return true;
    added->own = schedule_add_project(in->out.model, element->line);
    if (!added->own)
        return p6xml_out_of_memory(in);
    added->own->name = added->name;
    added->own->is_baseline = xml_is(element, "BaselineProject");
    /* An export has only the remaining dates, which levelling moves whatever its options say. */
    added->own->options.levels_early_dates = true;
    return true;
}

static bool read_name(p6xml_reader *in, const xml_element *field)
{
    if (field->text.length > LIMIT_PROJECT_NAME_BYTES)
        return fault_at(in->error, (position){field->line, 1},
                        "this project's name is longer than the limit of %d bytes",
                        LIMIT_PROJECT_NAME_BYTES);
    bool ok = field_text(field, in->pool, &in->open->name, in->error);
    if (in->open->own)
        in->open->own->name = in->open->name;
    return ok;
}

static bool index_project(p6xml_reader *in, span key)
{
    const void **slot = hash_map_slot(&in->projects_by_key, key);
    if (slot)
        *slot = in->open;
    return slot || p6xml_out_of_memory(in);
}

static bool read_setting(p6xml_reader *in, const xml_element *field, schedule_project *project)
{
    span text = span_trimmed(field->text);
    if (xml_is(field, "DataDate"))
        return field_date(field, &project->data_date, in->error);
    if (xml_is(field, "PlannedStartDate"))
        return field_date(field, &project->options.start, in->error);
    if (xml_is(field, "MustFinishByDate"))
        return field_date(field, &project->options.must_finish_by, in->error);
    if (xml_is(field, "CurrentBaselineProjectObjectId"))
        return field_text(field, in->pool, &in->open->baseline_key, in->error);
    if (xml_is(field, "WBSObjectId"))
        return field_text(field, in->pool, &in->open->part_key, in->error);
    if (xml_is(field, "LinkPlannedAndAtCompletionFlag"))
        project->options.unlinks_durations = text.length && !xml_is_true(text);
    if (!xml_is(field, "ActivityDefaultCalendarObjectId") || !text.length)
        return p6xml_criticality_read(in, field);
    project->calendar = p6xml_calendar_use(in, text, field->line);
    return project->calendar != NULL;
}

static bool read_record(p6xml_reader *in, const xml_element *record)
{
    if (xml_is(record, "Calendar"))
        return p6xml_calendar_read(in, record);
    if (xml_is(record, "Relationship"))
        return p6xml_link_read(in, record);
    if (xml_is(record, "Activity"))
        return in->open ? p6xml_activity_read(in, record)
                        : fault_at(in->error, (position){record->line, 1},
                                   "this <Activity> is in no <Project>");
    return p6xml_label_read(in, record);
}

static bool read_in_project(p6xml_reader *in, const xml_element *element)
{
    if (!in->open && !open_project(in, element->parent))
        return false;
    if (xml_is(element, "Id"))
        return read_name(in, element);
    if (xml_is(element, "ObjectId"))
        return index_project(in, span_trimmed(element->text));
    if (in->open->own && xml_is(element, "ScheduleOptions"))
        return p6xml_options_read(in, element);
    if (element->first_child || xml_is(element, "Activity"))
        return read_record(in, element);
    return !in->open->own || read_setting(in, element, in->open->own);
}

static bool visit(void *reader, const xml_element *element)
{
    p6xml_reader *in = reader;
    const xml_element *parent = element->parent;
    if (!parent)
        return true;
    if (parent->parent)
        return !is_project(parent) || read_in_project(in, element);
    in->open = NULL;
    return read_record(in, element);
}

static bool check_root(void *reader, const xml_element *root)
{
    return is_root(root) || fault_at(((p6xml_reader *)reader)->error, (position){root->line, 1},
                                     "the root is <%s>, but that of P6's XML is "
                                     "<APIBusinessObjects>",
                                     text_show(root->name).text);
}

/* Gives the tasks of a project the dates and the durations that they have in its current baseline.
 */
static void take_baseline(p6xml_reader *in, const p6xml_project *project)
{
    const p6xml_project *baseline = project->baseline_key.length
                                        ? hash_map_get(&in->projects_by_key, project->baseline_key)
                                        : NULL;
    if (!project->own || !baseline || !baseline->own || !baseline->own->is_baseline)
        return;
    project->own->baseline = baseline->own;
    const schedule_task *tasks = (const schedule_task *)in->out.tasks.bytes;
    for (size_t i = 0; i < project->own->task_count; i++) {
        task_details *task = tasks[project->first_task + i].details;
        const task_record *agreed = hash_map_get(&baseline->by_code, task->record->code);
        if (!agreed)
            continue;
        const schedule_task *then = &tasks[agreed->index];
        task->baseline = (schedule_dates){then->start, then->end};
        task->record->baseline_duration = then->details->duration;
    }
}

static bool settle(p6xml_reader *in)
{
    for (const p6xml_project *each = in->projects; each; each = each->next)
        take_baseline(in, each);
    return p6xml_links_settle(in) && p6xml_labels_settle(in) && p6xml_calendars_settle(in) &&
           p6xml_activities_settle(in);
}

static bool start(p6xml_reader *in, errata_set *met)
{
    return (export_start(&in->out, PROGRAM_P6, in->pool, met) &&
            hash_map_init(&in->projects_by_key, in->pool, 0) &&
            hash_map_init(&in->calendars, in->pool, 0) && hash_map_init(&in->tasks, in->pool, 0) &&
            hash_map_init(&in->outside_tasks, in->pool, 0)) ||
           p6xml_out_of_memory(in);
}

bool p6xml_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    if (options.encoding && !decode_text(bytes, options.encoding, pool, &bytes, error))
        return false;
    p6xml_reader in = {.pool = pool, .result = result, .error = error};
    xml_visitor visitor = {check_root,
                           visit,
                           2,
                           &in,
                           .is_utf8 = options.encoding != NULL,
                           .is_record = is_whole_record};
    bool ok = start(&in, options.errata) && xml_read_bytes(&visitor, bytes, error) && settle(&in) &&
              export_finish(&in.out, options, result, error);
    export_free(&in.out);
    buffer_free(&in.links);
    buffer_free(&in.costs);
    return ok;
}

static bool stop_at_root(void *is_p6, const xml_element *root)
{
    *(bool *)is_p6 = is_root(root);
    return false;
}

bool p6xml_recognises(span bytes)
{
    enum { HEAD_BYTES = 16384 };
    bool is_p6 = false;
    fault ignored;
    bytes.length = bytes.length < HEAD_BYTES ? bytes.length : HEAD_BYTES;
    xml_read_bytes(&(xml_visitor){.root = stop_at_root, .context = &is_p6}, bytes, &ignored);
    return is_p6;
}
