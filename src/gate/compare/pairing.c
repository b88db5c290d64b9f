#include "gate/compare/pairing.h"

#include "base/readable.h"
#include "gate/schedule/from_tree.h"
#include "gate/schedule/tree_fields.h"
#include "model/equality.h"
#include "model/show.h"

static bool index_export(update *side, arena *pool, buffer *work)
{
    schedule *model = side->model;
    if (!task_index_init(&side->by_id, pool, work, model->task_count))
        return false;
    for (size_t i = 0; i < model->task_count; i++) {
        const void **slot =
            model->tasks[i].node ? id_index_slot(&side->by_id.last, model->tasks[i].id) : NULL;
        if (model->tasks[i].node && !slot)
            return false;
        if (slot && *slot && !side->by_id.first_repeat)
            side->by_id.first_repeat = &model->tasks[i];
        if (slot)
            *slot = &model->tasks[i];
    }
    return true;
}

static bool import_tree(update *side, const value *root, arena *pool, buffer *work)
{
    side->model = arena_zeroed(pool, 1, sizeof *side->model);
    if (side->model)
        side->model->pool = pool;
    return side->model &&
           schedule_from_tree(side->model, value_get(root, SPAN("tasks")), &side->by_id, work) &&
           schedule_details_from_tree(side->model, root, work);
}

/* Says what of a task cannot be read, or returns NULL. Such a task is refused, since it would
 * compare as unchanged. */
static const char *flaw_of_task(const schedule_task *task)
{
    const task_details *own = task->details;
    if (!value_is_id(task->id) || task->has_empty_id)
        return "has no id";
    if (date_form_of(own->actual.start) == DATE_MALFORMED ||
        date_form_of(own->actual.end) == DATE_MALFORMED)
        return "has an actual date that is no date";
    if (date_form_of(task->end) == DATE_MALFORMED)
        return "has an end that is no date";
    for (size_t i = 0; i < task->link_count; i++)
        if (task->links[i].form >= LINK_FLAWED)
            return "has a link whose id, type or lag cannot be read";
    return task->has_malformed_links ? "has a depends_on that is no list" : NULL;
}

static bool check_update(const update *side, const char *name, fault *error)
{
    for (size_t i = 0; i < side->model->task_count; i++) {
        const schedule_task *task = &side->model->tasks[i];
        if (task->node && flaw_of_task(task))
            return value_is_id(task->id)
                       ? fault_set(error, "task %s of the %s schedule %s",
                                   value_show(task->id).text, name, flaw_of_task(task))
                       : fault_set(error, "task number %zu of the %s schedule has no id", i + 1,
                                   name);
    }
    const schedule_task *repeat = side->by_id.first_repeat;
    return !repeat || fault_set(error, "two tasks of the %s schedule have the id %s", name,
                                value_show(repeat->id).text);
}

static bool open_update(pairing *in, update *side, const reading *source, const char *name,
                        fault *error)
{
    *side = (update){source->schedule, .is_export = source->schedule != NULL};
    if (!value_is(value_get(&source->root, SPAN("tasks")), VALUE_LIST))
        return fault_set(error, "the %s document is no schedule: it has no list of tasks", name);
    bool ok = side->is_export ? index_export(side, in->out.pool, &in->work)
                              : import_tree(side, &source->root, in->out.pool, &in->work);
    return ok ? check_update(side, name, error) : fault_out_of_memory(error);
}

static bool share_a_task(const pairing *in)
{
    const schedule *model = in->new.model;
    for (size_t i = 0; i < model->task_count; i++)
        if (model->tasks[i].node && task_index_find(&in->old.by_id, model->tasks[i].id))
            return true;
    return false;
}

bool pairing_start(pairing *in, const reading *old, const reading *new, arena *pool, fault *error)
{
    *in = (pairing){.out.pool = pool};
    if (!open_update(in, &in->old, old, "earlier", error) ||
        !open_update(in, &in->new, new, "later", error))
        return false;
    if (!share_a_task(in))
        return fault_set(error, "the two schedules have no task's id in common; if a file holds "
                                "several projects, pick one of each");
    return !(in->old.is_export && in->new.is_export) ||
           ((schedule_read_scheduling(in->old.model, error) ||
             fault_add_context(error, "the earlier schedule")) &&
            schedule_read_scheduling(in->new.model, error));
}

bool pairing_finish(pairing *in, bool ok, fault *error)
{
    in->out.failed |= in->work.failed || in->words.failed;
    for (size_t i = 0; i < CHANGE_KIND_COUNT; i++) {
        in->out.failed |= in->found[i].failed;
        buffer_free(&in->found[i]);
    }
    buffer_free(&in->work);
    buffer_free(&in->words);
    arena_free(&in->scratch);
    return builder_finish(&in->out, error) && ok;
}

static void add_task(buffer *out, const schedule_task *task, bool with_name)
{
    const value *name = task_origin(task, "name");
    buffer_add_string(out, value_show_bare(task->id).text);
    if (with_name && !value_is_empty(name) && !value_is_container(name))
        buffer_printf(out, " %s", value_show(name).text);
}

/* MS Project hides the ids from its users, who know a task by its name. */
void pairing_add_task(pairing *in, const update *side, const schedule_task *task)
{
    add_task(&in->words, task, side->model->program == PROGRAM_MS_PROJECT);
}

shown pairing_show(const value *node)
{
    instant date = node->kind == VALUE_TEXT ? instant_parse(value_span(node)) : (instant){0};
    if (date.when.is_valid && !date.when.has_zone)
        return readable_date(date);
    shown words = node->kind == VALUE_NULL ? (shown){"none"} : value_show_bare(node);
    for (char *at = words.text; (at = strchr(at, '_'));)
        *at = ' ';
    return words;
}

void pairing_add_move(pairing *in, const value *from, const value *to)
{
    buffer_printf(&in->words, "from %s to %s", pairing_show(from).text, pairing_show(to).text);
}

bool pairing_values_differ(pairing *in, const value *a, const value *b)
{
    bool same = true;
    in->out.failed |= !value_equals(a, b, &same);
    return !same;
}

value pairing_date(pairing *in, const schedule_task *task, const char *key)
{
    const value *written = task_origin(task, key);
    return value_is(written, VALUE_TEXT) && !tree_is_blank(written)
               ? builder_text(&in->out, value_span(written))
               : builder_null(&in->out);
}

void pairing_record(pairing *in, change found)
{
    tree_builder *out = &in->out;
    const value *name = found.task ? task_origin(found.task, "name") : NULL;
    size_t mark = builder_open(out);
    builder_put(out, SPAN("kind"), builder_text(out, span_of(change_kind_name(found.kind))));
    builder_put(out, SPAN("id"), found.task ? *found.task->id : builder_text(out, found.subject));
    builder_put(out, SPAN("name"), name ? *name : builder_null(out));
    builder_put(out, SPAN("predecessor"),
                found.predecessor ? *found.predecessor : builder_null(out));
    builder_put(out, SPAN("field"),
                found.field ? builder_text(out, span_of(found.field)) : builder_null(out));
    builder_put(out, SPAN("from"), found.from);
    builder_put(out, SPAN("to"), found.to);
    if (found.task) {
        add_task(&out->spelling, found.task, true);
        buffer_add_string(&out->spelling, ": ");
    }
    buffer_add(&out->spelling, buffer_span(&in->words));
    buffer_clear(&in->words);
    builder_put(out, SPAN("message"), builder_spelt(out, VALUE_TEXT));
    value entry = builder_close_object(out, mark);
    buffer_add(&in->found[found.kind], (span){(const char *)&entry, sizeof entry});
}
