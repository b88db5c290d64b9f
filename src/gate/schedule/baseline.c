#include "gate/schedule/baseline.h"

#include "formats/builder.h"
#include "model/id.h"
#include "model/show.h"

typedef struct {
    id_index agreed;
    tree_builder out;
    buffer names;
    listing unmatched;
    size_t first_unmatched;
} baseline_merger;

static bool index_tasks(id_index *index, const value *tasks, arena *pool, fault *error)
{
    if (!value_is(tasks, VALUE_LIST))
        return fault_set(error, "the baseline is no schedule: it has no list of tasks");
    if (!hash_map_init(&index->by_text, pool, value_length(tasks)))
        return fault_out_of_memory(error);
    for (size_t i = 0; i < value_length(tasks); i++) {
        const value *id = value_get(value_item(tasks, i), SPAN("id"));
        if (!value_is_id(id))
            return fault_set(error, "task number %zu of the baseline has no id", i + 1);
        const void **slot = id_index_slot(index, id);
        if (!slot)
            return fault_out_of_memory(error);
        if (*slot)
            return fault_set(error, "two tasks of the baseline have the id %s",
                             value_show(id).text);
        *slot = value_item(tasks, i);
    }
    return true;
}

/* The date gets the task's offset, since its own is into the other file. */
static void put_date(tree_builder *out, span key, const value *date)
{
    if (value_is(date, VALUE_TEXT))
        builder_put(out, key, builder_text(out, value_span(date)));
}

static value with_baseline(baseline_merger *in, const value *task)
{
    const value *id = value_get(task, SPAN("id"));
    const value *agreed = id_index_get(&in->agreed, id);
    if (!agreed && in->unmatched.count == 0)
        in->first_unmatched = task->offset;
    if (!agreed && listing_next(&in->unmatched))
        buffer_add_string(&in->names, value_show_bare(id).text);
    in->out.offset = task->offset;
    size_t mark = builder_open(&in->out);
    builder_put_members(&in->out, task, (const char *[]){"baseline_start", "baseline_end", NULL});
    put_date(&in->out, SPAN("baseline_start"), value_get(agreed, SPAN("start")));
    put_date(&in->out, SPAN("baseline_end"), value_get(agreed, SPAN("end")));
    return builder_close_object(&in->out, mark);
}

static value rebuild(baseline_merger *in, const value *root, const value *tasks)
{
    size_t object = builder_open(&in->out);
    builder_put_members(&in->out, root, (const char *[]){"tasks", NULL});
    size_t list = builder_open(&in->out);
    for (size_t i = 0; i < value_length(tasks); i++)
        builder_add(&in->out, with_baseline(in, value_item(tasks, i)));
    in->out.offset = root->offset;
    builder_put(&in->out, SPAN("tasks"), builder_close_list(&in->out, list));
    return builder_close_object(&in->out, object);
}

static bool report_unmatched(baseline_merger *in, size_t task_count, reading *plan, fault *error)
{
    if (in->unmatched.count == 0)
        return true;
    listing_finish(&in->unmatched);
    if (in->unmatched.count == task_count)
        return fault_set(error, "no task's id is in the baseline; is it that of another project?");
    return reading_add_note(plan, in->out.pool, NOTE_NOT_IN_BASELINE, in->first_unmatched,
                            "tasks that are not in the baseline: %s", buffer_string(&in->names)) ||
           fault_out_of_memory(error);
}

bool schedule_take_baseline(reading *plan, const value *baseline, arena *pool, fault *error)
{
    buffer work = {0};
    baseline_merger in = {.agreed.work = &work, .out.pool = pool};
    in.unmatched = (listing){.out = &in.names, .separator = ", "};
    const value *tasks = value_get(&plan->root, SPAN("tasks"));
    bool ok = index_tasks(&in.agreed, value_get(baseline, SPAN("tasks")), pool, error);
    if (ok) {
        plan->root = rebuild(&in, &plan->root, tasks);
        ok = report_unmatched(&in, value_length(tasks), plan, error);
    }
    in.out.failed |= work.failed || in.names.failed;
    buffer_free(&work);
    buffer_free(&in.names);
    return builder_finish(&in.out, error) && ok;
}
