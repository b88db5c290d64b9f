/* The WBS, activity codes, resources and costs of an XER file. No date rests on these, so a value
 * that cannot be read is left out of the tree, and is no reason to refuse the file. */
#include "gate/schedule/xer_reading.h"

static span key_at(const xer_row *row, size_t column)
{
    return row->fields[column];
}

enum { PART_KEY, PART_PARENT, PART_CODE, PART_NAME, PART_IS_PROJECT };
static const xer_table_spec part_table = {
    "PROJWBS", 0, {"wbs_id", "parent_wbs_id", "wbs_short_name", "wbs_name", "proj_node_flag"}};

static bool read_part(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    label *part = label_for(&in->out.labels.parts, key_at(row, PART_KEY));
    if (!part)
        return xer_out_of_memory(in);
    if (xer_is_yes(row, PART_IS_PROJECT) || !key_at(row, PART_KEY).length)
        return true;
    part->parent = label_for(&in->out.labels.parts, key_at(row, PART_PARENT));
    return (part->parent || xer_out_of_memory(in)) && xer_label(row, PART_CODE, &part->code) &&
           xer_label(row, PART_NAME, &part->name);
}

enum { TYPE_KEY, TYPE_NAME };
static const xer_table_spec type_table = {"ACTVTYPE", 0, {"actv_code_type_id", "actv_code_type"}};

static bool read_code_type(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    span name;
    return xer_label(row, TYPE_NAME, &name) &&
           (label_name_code_type(&in->out.labels, key_at(row, TYPE_KEY), name) ||
            xer_out_of_memory(in));
}

enum { CODE_KEY, CODE_TYPE, CODE_VALUE };
static const xer_table_spec code_table = {
    "ACTVCODE", 0, {"actv_code_id", "actv_code_type_id", "short_name"}};

static bool read_code(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    label *code = label_for(&in->out.labels.codes, key_at(row, CODE_KEY));
    if (code)
        code->parent = label_for(&in->out.labels.code_types, key_at(row, CODE_TYPE));
    return code && code->parent ? xer_label(row, CODE_VALUE, &code->code) : xer_out_of_memory(in);
}

enum { USE_TASK, USE_CODE };
static const xer_table_spec code_use_table = {"TASKACTV", 0, {"task_id", "actv_code_id"}};

static bool read_code_use(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    task_record *task = xer_find_task(in, key_at(row, USE_TASK));
    return !task ||
           label_attach(&task->codes, label_for(&in->out.labels.codes, key_at(row, USE_CODE)),
                        in->records.pool) ||
           xer_out_of_memory(in);
}

enum { RESOURCE_KEY, RESOURCE_NAME, RESOURCE_CALENDAR };
static const xer_table_spec resource_table = {"RSRC", 0, {"rsrc_id", "rsrc_name", "clndr_id"}};

static bool read_resource(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    label *resource = label_for(&in->out.labels.resources, key_at(row, RESOURCE_KEY));
    if (!resource)
        return xer_out_of_memory(in);
    resource->calendar_key = key_at(row, RESOURCE_CALENDAR);
    return xer_label(row, RESOURCE_NAME, &resource->name);
}

/* Assignments and expenses both begin with these columns. */
enum { COST_TASK, COST_PLANNED, COST_REMAINING, COST_ACTUAL, COST_OVERTIME, COST_RESOURCE };

static void add_cost(task_record *task, const xer_row *row)
{
    int64_t costs[COST_OVERTIME + 1];
    for (size_t i = COST_PLANNED; i <= COST_OVERTIME; i++)
        costs[i] = xer_cost(row, i, COST_UNIT);
    export_add_cost(task,
                    costs[costs[COST_REMAINING] == SCHEDULE_BLANK ? COST_PLANNED : COST_REMAINING]);
    if (costs[COST_REMAINING] == SCHEDULE_BLANK)
        return;
    export_add_cost(task, costs[COST_ACTUAL]);
    export_add_cost(task, costs[COST_OVERTIME]);
}

static const xer_table_spec expense_table = {
    "PROJCOST", 0, {"task_id", "target_cost", "remain_cost", "act_cost"}};

static bool read_expense(void *reader, const xer_row *row)
{
    task_record *task = xer_find_task(reader, key_at(row, COST_TASK));
    if (task)
        add_cost(task, row);
    return true;
}

static const xer_table_spec assignment_table = {
    "TASKRSRC",
    1,
    {"task_id", "target_cost", "remain_cost", "act_reg_cost", "act_ot_cost", "rsrc_id"}};

static bool read_assignment(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    task_record *task = xer_find_task(in, key_at(row, COST_TASK));
    if (!task)
        return true;
    task->resource_count++;
    add_cost(task, row);
    return label_attach(&task->resources,
                        label_for(&in->out.labels.resources, key_at(row, COST_RESOURCE)),
                        in->records.pool) ||
           xer_out_of_memory(in);
}

/* Reads a table as far as any damage in it. Only running out of memory is an error. */
static bool read_what_can_be(xer_reader *in, const xer_table_spec *table,
                             bool (*visit)(void *, const xer_row *))
{
    errata_set *met = in->records.errata;
    in->records.errata = NULL;
    bool ok = xer_each_row(&in->records, table, visit, in);
    in->records.errata = met;
    return ok || in->records.error->kind != FAULT_OUT_OF_MEMORY;
}

bool xer_read_labels(xer_reader *in)
{
    return xer_each_row(&in->records, &assignment_table, read_assignment, in) &&
           read_what_can_be(in, &resource_table, read_resource) &&
           read_what_can_be(in, &expense_table, read_expense) &&
           read_what_can_be(in, &part_table, read_part) &&
           read_what_can_be(in, &type_table, read_code_type) &&
           read_what_can_be(in, &code_table, read_code) &&
           read_what_can_be(in, &code_use_table, read_code_use);
}
