#include "gate/schedule/tracked.h"

#include "formats/builder.h"
#include "gate/schedule/baseline.h"
#include "gate/schedule/embedded_baseline.h"
#include "gate/schedule/from_tree.h"
#include "gate/schedule/sheet_tasks.h"
#include "gate/schedule/tree_fields.h"
#include "gate/schedule/tree_projects.h"
#include "model/show.h"

#define ALL_TASKS "tasks_and_deleted"

typedef struct {
    const value *root;
    value tasks, projects; /* the document's */
    hash_map projects_by_name;

    value agreed_list; /* the tasks of the baseline, as a tree */
    schedule agreed;   /* and as a model */
    task_index agreed_by_id;
    bool *is_kept; /* for each of those, whether the document still has it */
    size_t kept_count;
    bool is_same_family; /* then a task with no type is a plain task in both */

    tree_builder out;
    arena scratch;
    buffer work;
} tracker;

/* Reading both schedules */

static bool list_tasks(const reading *source, arena *pool, value *tasks, fault *error)
{
    *tasks = *value_get(&source->root, SPAN("tasks"));
    return source->family != FAMILY_SHEET ||
           sheet_tasks_settle(value_get(&source->root, SPAN("tasks")), pool, tasks, error);
}

static bool check_durations(const schedule *agreed, fault *error)
{
    for (const schedule_task *task = agreed->tasks; task < agreed->tasks + agreed->task_count;
         task++) {
        const value *duration = task_origin(task, "duration_days");
        if (!value_is_absent_or_null(duration) && duration->kind != VALUE_NUMBER)
            return fault_set(
                error, "the duration_days of task %s in the baseline is %s; it must be a number",
                value_show(task->id).text, value_describe(duration).text);
    }
    return true;
}

static bool read_given_baseline(tracker *in, const reading *baseline, fault *error)
{
    return baseline_check_is_schedule(&baseline->root, error) &&
           list_tasks(baseline, in->out.pool, &in->agreed_list, error) &&
           baseline_import(&in->agreed, &in->agreed_list, &in->agreed_by_id, &in->work, error) &&
           check_durations(&in->agreed, error);
}

static bool read_embedded_baseline(tracker *in, const schedule *model, fault *error)
{
    return embedded_baseline_list(model, in->out.pool, &in->agreed_list, error) &&
           (schedule_from_tree(&in->agreed, &in->agreed_list, &in->agreed_by_id, &in->work) ||
            fault_out_of_memory(error));
}

/* Returns a task's project, or NULL if there are several and the task names none of them. */
static const value *project_of(const tracker *in, const value *task)
{
    return value_length(&in->projects) == 1
               ? value_item(&in->projects, 0)
               : hash_map_get(&in->projects_by_name, tree_project_name(task));
}

/* Merging the tasks */

/* Puts a copy of text or a number. The copy gets the offset of what is being built, since its own
 * may point into the other file. */
static void put_copy(tracker *in, span key, const value *found)
{
    if (value_is_id(found))
        builder_put(&in->out, key,
                    value_make(found->kind, found->bytes, found->length, in->out.offset));
}

static void put_agreed(tracker *in, const schedule_task *agreed)
{
    const value *type = task_origin(agreed, "type");
    if (value_is_absent_or_null(type) && in->is_same_family)
        builder_put(&in->out, SPAN("baseline_type"), builder_text(&in->out, SPAN("task")));
    put_copy(in, SPAN("baseline_type"), type);
    put_copy(in, SPAN("baseline_start"), task_origin(agreed, "start"));
    put_copy(in, SPAN("baseline_end"), task_origin(agreed, "end"));
    put_copy(in, SPAN("baseline_duration_days"), task_origin(agreed, "duration_days"));
}

/* Work that was inactive in the baseline was never agreed. */
static bool is_planned(const schedule_task *agreed)
{
    return !tree_flag(agreed->node, SPAN("inactive"));
}

static value merged_task(tracker *in, const value *task)
{
    static const char *const replaced[] = {
        "baseline_type",          "baseline_start", "baseline_end",
        "baseline_duration_days", "deleted",        NULL,
    };
    if (task->kind != VALUE_OBJECT)
        return *task;
    const schedule_task *agreed = task_index_find(&in->agreed_by_id, value_get(task, SPAN("id")));
    in->out.offset = task->offset;
    size_t mark = builder_open(&in->out);
    builder_put_members(&in->out, task, replaced);
    if (agreed) {
        in->is_kept[agreed - in->agreed.tasks] = true;
        in->kept_count++;
    }
    if (agreed && is_planned(agreed))
        put_agreed(in, agreed);
    return builder_close_object(&in->out, mark);
}

static const value *first_task(const tracker *in)
{
    return value_length(&in->tasks) ? value_item(&in->tasks, 0) : NULL;
}

/* A task whose whole project is gone must still fall due, so it takes the nearest date there is. */
static const value *find_data_date(const tracker *in, const value *project)
{
    const value *holders[] = {project, in->root, value_item(&in->projects, 0), first_task(in)};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        if (!value_is_absent_or_null(value_get(holders[i], SPAN("data_date"))))
            return value_get(holders[i], SPAN("data_date"));
    return NULL;
}

/* Makes the entry for a task that only the baseline has. It has no place in the document, so a
 * finding points at its project. */
static value deleted_task(tracker *in, const schedule_task *agreed)
{
    const value *project = project_of(in, agreed->node);
    in->out.offset = (project ? project : in->root)->offset;
    size_t mark = builder_open(&in->out);
    put_copy(in, SPAN("id"), agreed->id);
    put_copy(in, SPAN("name"), task_origin(agreed, "name"));
    if (value_get(first_task(in), SPAN("project")))
        put_copy(in, SPAN("project"), task_origin(agreed, "project"));
    put_copy(in, SPAN("data_date"), find_data_date(in, project));
    builder_put(&in->out, SPAN("deleted"), builder_flag(&in->out, true));
    put_agreed(in, agreed);
    return builder_close_object(&in->out, mark);
}

/* Returns the document's tasks, followed by the deleted ones. */
static value merge_tasks(tracker *in)
{
    size_t mark = builder_open(&in->out);
    for (size_t i = 0; i < value_length(&in->tasks); i++)
        builder_add(&in->out, merged_task(in, value_item_in_turn(&in->tasks, i)));
    for (size_t i = 0; i < in->agreed.task_count; i++)
        if (!in->is_kept[i] && is_planned(&in->agreed.tasks[i]))
            builder_add(&in->out, deleted_task(in, &in->agreed.tasks[i]));
    in->out.offset = in->tasks.offset;
    return builder_close_list(&in->out, mark);
}

/* Giving each project its tasks */

/* Returns one list for each project, or NULL when memory runs out. */
static value *share_out(tracker *in, const value *all)
{
    size_t count = value_length(&in->projects);
    value *lists = arena_zeroed(&in->scratch, count, sizeof *lists);
    buffer *gathered = arena_zeroed(&in->scratch, count, sizeof *gathered);
    if (!lists || !gathered)
        return NULL;
    for (size_t i = 0; i < value_length(all); i++) {
        const value *task = value_item(all, i);
        const value *project = project_of(in, task);
        if (project)
            buffer_add(&gathered[project - in->projects.children],
                       (span){(const char *)task, sizeof *task});
    }
    for (size_t i = 0; i < count; i++) {
        lists[i].offset = all->offset;
        in->out.failed |= gathered[i].failed ||
                          !value_fill_list(&lists[i], (const value *)gathered[i].bytes,
                                           gathered[i].length / sizeof(value), in->out.pool);
        buffer_free(&gathered[i]);
    }
    return lists;
}

static value tracked_project(tracker *in, const value *project, value own_tasks)
{
    in->out.offset = project->offset;
    size_t mark = builder_open(&in->out);
    if (project == in->root)
        put_copy(in, SPAN("project"), value_get(project, SPAN("project")));
    else if (project->kind == VALUE_OBJECT)
        builder_put_members(&in->out, project, (const char *[]){"data_date", ALL_TASKS, NULL});
    const value *own_date = value_get(project, SPAN("data_date"));
    put_copy(in, SPAN("data_date"), own_date ? own_date : value_get(in->root, SPAN("data_date")));
    builder_put(&in->out, SPAN(ALL_TASKS), own_tasks);
    return builder_close_object(&in->out, mark);
}

static value tracked_projects(tracker *in, const value *all)
{
    const value *lists = value_length(&in->projects) == 1 ? all : share_out(in, all);
    in->out.failed |= !lists;
    size_t mark = builder_open(&in->out);
    for (size_t i = 0; lists && i < value_length(&in->projects); i++)
        builder_add(&in->out, tracked_project(in, value_item(&in->projects, i), lists[i]));
    in->out.offset = in->root->offset;
    return builder_close_list(&in->out, mark);
}

/* The document's own tasks are the start of `all`, so both lists share them. */
static value tracked_root(tracker *in, value all)
{
    size_t mark = builder_open(&in->out);
    builder_put_members(&in->out, in->root, (const char *[]){"projects", "tasks", ALL_TASKS, NULL});
    builder_put(&in->out, SPAN("projects"), tracked_projects(in, &all));
    builder_put(&in->out, SPAN("tasks"),
                value_make(VALUE_LIST, all.children, value_length(&in->tasks), all.offset));
    builder_put(&in->out, SPAN(ALL_TASKS), all);
    return builder_close_object(&in->out, mark);
}

static bool track(tracker *in, const reading *document, const reading *baseline, value *tracked,
                  fault *error)
{
    if (!list_tasks(document, in->out.pool, &in->tasks, error) ||
        (baseline ? !read_given_baseline(in, baseline, error)
                  : document->schedule && !read_embedded_baseline(in, document->schedule, error)))
        return false;
    in->is_kept = arena_zeroed(&in->scratch, in->agreed.task_count + 1, sizeof *in->is_kept);
    if (!in->is_kept || !tree_index_projects(&in->projects_by_name, in->root, &in->scratch))
        return fault_out_of_memory(error);
    value all = baseline || in->agreed.task_count ? merge_tasks(in) : in->tasks;
    if (all.kind != VALUE_LIST || in->work.failed)
        return fault_out_of_memory(error);
    if (baseline && !in->kept_count && value_length(&in->tasks))
        return baseline_refuse_strangers(in->root, &baseline->root, error);
    *tracked = tracked_root(in, all);
    return true;
}

bool schedule_track(const reading *document, const reading *baseline, arena *pool, value *tracked,
                    fault *error)
{
    *tracked = document->root;
    if (!value_is(value_get(&document->root, SPAN("tasks")), VALUE_LIST))
        return true;
    tracker in = {.root = &document->root, .out.pool = pool};
    in.projects = tree_projects(in.root);
    in.agreed.pool = &in.scratch;
    in.is_same_family = baseline && baseline->family == document->family;
    bool ok = track(&in, document, baseline, tracked, error);
    buffer_free(&in.work);
    arena_free(&in.scratch);
    return builder_finish(&in.out, error) && ok;
}
