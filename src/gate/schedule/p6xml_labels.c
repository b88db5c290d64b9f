/* The WBS, activity codes, resources and costs of P6's XML. */
#include "gate/schedule/p6xml_reading.h"

#include "base/pieces.h"
#include "gate/schedule/export_text.h"

/* An assignment, or an expense, which has only the key and the costs. */
typedef struct {
    span task_key;
    int64_t costs[2];
    bool is_assignment, drives_dates;
    label *resource;
    int64_t units, rate, delay;
    uint32_t line;
} waiting_cost;

static label *label_of(hash_map *map, const xml_element *record, const char *name)
{
    return label_for(map, xml_child_text(record, name));
}

static bool read_part(p6xml_reader *in, const xml_element *record)
{
    label *part = label_of(&in->out.labels.parts, record, "ObjectId");
    if (part)
        part->parent = label_of(&in->out.labels.parts, record, "ParentObjectId");
    if (!part || !part->parent)
        return p6xml_out_of_memory(in);
    if (in->open && !xml_child_text(record, "ParentObjectId").length) {
        in->open->top_part = part;
        in->open->top_parts++;
    }
    return !xml_child_text(record, "ObjectId").length ||
           (p6xml_text(in, record, "Code", &part->code) &&
            p6xml_text(in, record, "Name", &part->name));
}

static bool read_code_type(p6xml_reader *in, const xml_element *record)
{
    span name;
    return p6xml_text(in, record, "Name", &name) &&
           (label_name_code_type(&in->out.labels, xml_child_text(record, "ObjectId"), name) ||
            p6xml_out_of_memory(in));
}

static bool read_code(p6xml_reader *in, const xml_element *record)
{
    label *code = label_of(&in->out.labels.codes, record, "ObjectId");
    if (code)
        code->parent = label_of(&in->out.labels.code_types, record, "CodeTypeObjectId");
    return code && code->parent ? p6xml_text(in, record, "CodeValue", &code->code)
                                : p6xml_out_of_memory(in);
}

static bool read_resource(p6xml_reader *in, const xml_element *record)
{
    label *resource = label_of(&in->out.labels.resources, record, "ObjectId");
    if (!resource)
        return p6xml_out_of_memory(in);
    return p6xml_text(in, record, "Name", &resource->name) &&
           p6xml_text(in, record, "CalendarObjectId", &resource->calendar_key);
}

static int64_t cost_of(const xml_element *record, const char *name)
{
    span text = xml_child_text(record, name);
    return export_parse_cost(text, span_holds(text, SPAN(",")) ? ',' : '.', COST_UNIT);
}

static bool keep_cost(p6xml_reader *in, const xml_element *record, waiting_cost kept)
{
    kept.costs[0] = cost_of(record, "RemainingCost");
    kept.costs[1] = cost_of(record, "ActualCost");
    if (kept.costs[0] == SCHEDULE_BLANK)
        kept.costs[1] = cost_of(record, "PlannedCost");
    if (!p6xml_text(in, record, "ActivityObjectId", &kept.task_key))
        return false;
    buffer_add(&in->costs, (span){(const char *)&kept, sizeof kept});
    return !in->costs.failed || p6xml_out_of_memory(in);
}

static bool read_expense(p6xml_reader *in, const xml_element *record)
{
    return keep_cost(in, record, (waiting_cost){0});
}

static bool read_assignment(p6xml_reader *in, const xml_element *record)
{
    waiting_cost kept = {
        .is_assignment = true,
        .drives_dates = !field_is_off(record, "DrivingActivityDatesFlag"),
        .resource = label_of(&in->out.labels.resources, record, "ResourceObjectId"),
        .units = p6xml_amount(record, "RemainingUnits", SECONDS_PER_HOUR),
        .rate = p6xml_amount(record, "RemainingUnitsPerTime", RATE_UNIT),
        .delay = p6xml_amount(record, "RemainingLag", SECONDS_PER_HOUR),
        .line = record->line,
    };
    return kept.resource ? keep_cost(in, record, kept) : p6xml_out_of_memory(in);
}

bool p6xml_label_read(p6xml_reader *in, const xml_element *record)
{
    static const struct {
        const char *name;
        bool (*read)(p6xml_reader *in, const xml_element *record);
    } readers[] = {
        {"ResourceAssignment", read_assignment},
        {"ActivityExpense", read_expense},
        {"WBS", read_part},
        {"Resource", read_resource},
        {"ActivityCodeType", read_code_type},
        {"ActivityCode", read_code},
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (xml_is(record, readers[i].name))
            return readers[i].read(in, record);
    return true;
}

static bool settle_assignment(p6xml_reader *in, const waiting_cost *source, task_record *task)
{
    task->resource_count++;
    if (!label_attach(&task->resources, source->resource, in->pool))
        return p6xml_out_of_memory(in);
    span calendar_key = source->resource->calendar_key;
    if (!export_task_of(&in->out, task)->details->is_resource_dependent || !source->drives_dates ||
        !calendar_key.length)
        return true;
    resource_work work = {.calendar = p6xml_calendar_use(in, calendar_key, source->line),
                          .delay = source->delay};
    return work.calendar &&
           (export_add_work(task->scheduling, work, source->units, source->rate, in->pool) ||
            p6xml_out_of_memory(in));
}

/* Returns the part of the WBS that stands for the project itself, or NULL. P6 gives its key and
 * does not list it. Other programs list it, and may give no key. It is then the one part at the
 * top, and has the project's name for its code. */
static label *own_part(const p6xml_reader *in, const p6xml_project *project)
{
    if (project->part_key.length)
        return (label *)hash_map_get(&in->out.labels.parts, project->part_key);
    bool is_own = project->top_parts == 1 && span_equals(project->top_part->code, project->name);
    return is_own ? project->top_part : NULL;
}

bool p6xml_labels_settle(p6xml_reader *in)
{
    for (const p6xml_project *project = in->projects; project; project = project->next) {
        label *part = own_part(in, project);
        if (part)
            part->code = part->name = SPAN("");
    }
    const waiting_cost *each = (const waiting_cost *)in->costs.bytes;
    for (size_t left = in->costs.length / sizeof *each; left > 0; left--, each++) {
        task_record *task = (task_record *)hash_map_get(&in->tasks, each->task_key);
        if (!task)
            continue;
        export_add_cost(task, each->costs[0]);
        export_add_cost(task, each->costs[1]);
        if (each->is_assignment && !settle_assignment(in, each, task))
            return false;
    }
    return true;
}
