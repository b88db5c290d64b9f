#include "gate/schedule/baseline.h"

#include "formats/builder.h"
#include "gate/schedule/from_tree.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/tree_projects.h"
#include "model/show.h"

typedef struct {
    task_index agreed; /* the tasks of the baseline */
    const value *baseline;
    tree_builder out;
    buffer work, names;
    listing unmatched;
    buffer unmatched_tasks; /* pointers to the document's tasks that the baseline lacks */
    size_t first_unmatched; /* the offset of the first of them */
} baseline_merger;

static bool check_date(const schedule *agreed, const schedule_task *task, const char *key,
                       schedule_date date, fault *error)
{
    if (date_form_of(date) != DATE_MALFORMED)
        return true;
    errata_note(agreed->errata, ERRATUM_SCHEDULE_BLANKS);
    schedule_flaw flaw = flaw_of_date(key, task_origin(task, key));
    return fault_set(error, "the %s of task %s in the baseline is %s; it must be %s", key,
                     value_show(task->id).text, value_describe(flaw.found).text, flaw.expected);
}

bool baseline_check_is_schedule(const value *root, fault *error)
{
    return value_is(value_get(root, SPAN("tasks")), VALUE_LIST) ||
           fault_set(error, "the baseline is no schedule: it has no list of tasks");
}

bool baseline_import(schedule *agreed, const value *list, task_index *index, buffer *work,
                     fault *error)
{
    if (!schedule_from_tree(agreed, list, index, work))
        return fault_out_of_memory(error);
    for (size_t i = 0; i < agreed->task_count; i++) {
        const schedule_task *task = &agreed->tasks[i];
        if (tree_is_blank(task->id))
            errata_note(agreed->errata, ERRATUM_SCHEDULE_BLANKS);
        if (!value_is_id(task->id) || task->has_empty_id)
            return fault_set(error, "task number %zu of the baseline has no id", i + 1);
        if (task == index->first_repeat)
            return fault_set(error, "two tasks of the baseline have the id %s",
                             value_show(task->id).text);
        if (!check_date(agreed, task, "start", task->start, error) ||
            !check_date(agreed, task, "end", task->end, error))
            return false;
    }
    return true;
}

static const schedule_task *find_agreed(baseline_merger *in, const schedule_task *task)
{
    const schedule_task *agreed = task_index_find(&in->agreed, task->id);
    if (!agreed && in->unmatched.count == 0)
        in->first_unmatched = task->node->offset;
    if (!agreed)
        buffer_add(&in->unmatched_tasks, (span){(const char *)&task, sizeof(const void *)});
    if (!agreed && listing_next(&in->unmatched))
        buffer_add_string(&in->names, value_show_bare(task->id).text);
    return agreed;
}

/* Puts a date as the baseline spells it. It gets the task's offset, since its own points into the
 * other file. */
static void put_agreed_date(tree_builder *out, span key, const value *date)
{
    if (value_is(date, VALUE_TEXT))
        builder_put(out, key, builder_text(out, value_span(date)));
}

/* Returns the task's new node. */
static value merge_task(baseline_merger *in, schedule_task *task)
{
    const schedule_task *agreed = find_agreed(in, task);
    task->details->baseline = (schedule_dates){0};
    in->out.offset = task->node->offset;
    size_t mark = builder_open(&in->out);
    builder_put_members(&in->out, task->node,
                        (const char *[]){"baseline_start", "baseline_end", NULL});
    if (agreed) {
        task->details->baseline = (schedule_dates){agreed->start, agreed->end};
        put_agreed_date(&in->out, SPAN("baseline_start"), task_origin(agreed, "start"));
        put_agreed_date(&in->out, SPAN("baseline_end"), task_origin(agreed, "end"));
    }
    return builder_close_object(&in->out, mark);
}

/* Returns the new root. */
static value merge_tasks(baseline_merger *in, schedule *model, const value *root)
{
    size_t object = builder_open(&in->out);
    builder_put_members(&in->out, root, (const char *[]){"tasks", NULL});
    size_t list = builder_open(&in->out);
    for (size_t i = 0; i < model->task_count; i++)
        if (model->tasks[i].node)
            builder_add(&in->out, merge_task(in, &model->tasks[i]));
    in->out.offset = root->offset;
    builder_put(&in->out, SPAN("tasks"), builder_close_list(&in->out, list));
    return builder_close_object(&in->out, object);
}

static bool has_several_projects(const value *root)
{
    value projects = tree_projects(root);
    return value_length(&projects) > 1;
}

bool baseline_refuse_strangers(const value *document, const value *baseline, fault *error)
{
    const char *advice = "is it that of another project?";
    if (has_several_projects(baseline))
        advice = "it holds several projects, so pick one with --baseline-project NAME";
    else if (has_several_projects(document))
        advice = "the document holds several projects, so pick one with --project NAME";
    return fault_set(error, "no task's id is in the baseline; %s", advice);
}

static bool report_unmatched(baseline_merger *in, reading *document, fault *error)
{
    if (in->unmatched.count == 0)
        return true;
    listing_finish(&in->unmatched);
    if (in->unmatched.count == value_length(value_get(&document->root, SPAN("tasks"))))
        return baseline_refuse_strangers(&document->root, in->baseline, error);
    return reading_add_note(document, in->out.pool, NOTE_NOT_IN_BASELINE, in->first_unmatched,
                            "tasks that are not in the baseline: %s", buffer_string(&in->names)) ||
           fault_out_of_memory(error);
}

static void attach_again(schedule *model, const value *root)
{
    const value *list = value_get(root, SPAN("tasks"));
    for (size_t i = 0, listed = 0; i < model->task_count; i++)
        if (model->tasks[i].node)
            task_attach(&model->tasks[i], value_item(list, listed++));
}

/* Gives the note its tasks, which by now are attached to the new tree. */
static bool list_unmatched(const baseline_merger *in, reading_note *note, arena *pool)
{
    const schedule_task *const *tasks = (const schedule_task *const *)in->unmatched_tasks.bytes;
    size_t count = in->unmatched.count;
    const value **rows = (const value **)arena_zeroed(pool, count, sizeof(const value *));
    if (!rows)
        return false;
    for (size_t i = 0; i < count; i++)
        rows[i] = tasks[i]->node;
    note->rows = rows;
    note->row_count = count;
    note->about_each = "not in the baseline";
    return true;
}

bool schedule_take_baseline(reading *document, const value *baseline, arena *pool, fault *error)
{
    arena scratch = {0};
    /* The errata are those of the document's reader, which reach all findings. */
    schedule agreed = {.pool = &scratch, .errata = document->schedule->errata};
    baseline_merger in = {.baseline = baseline, .out.pool = pool};
    in.unmatched = (listing){.out = &in.names, .separator = ", "};
    value merged = document->root;
    bool ok =
        baseline_check_is_schedule(baseline, error) &&
        baseline_import(&agreed, value_get(baseline, SPAN("tasks")), &in.agreed, &in.work, error);
    if (ok) {
        merged = merge_tasks(&in, document->schedule, &document->root);
        ok = report_unmatched(&in, document, error);
    }
    in.out.failed |= in.work.failed || in.names.failed || in.unmatched_tasks.failed;
    buffer_free(&in.work);
    buffer_free(&in.names);
    arena_free(&scratch);
    ok = builder_finish(&in.out, error) && ok;
    if (ok) {
        document->root = merged;
        attach_again(document->schedule, &document->root);
        if (in.unmatched.count && !list_unmatched(&in, document->last_note, pool))
            ok = fault_out_of_memory(error);
    }
    buffer_free(&in.unmatched_tasks);
    return ok;
}
