#include "gate/schedule/embedded_baseline.h"

#include "base/hash_map.h"
#include "gate/schedule/export.h"
#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"

/* The judged projects that have a baseline, each under the address of its baseline. */
typedef struct {
    hash_map by_baseline;
    bool has_any;
    size_t judged; /* with a baseline or without */
} baseline_owners;

static bool find_owners(const schedule *model, arena *scratch, baseline_owners *owners)
{
    if (!hash_map_init(&owners->by_baseline, scratch, 0))
        return false;
    for (const schedule_project *each = model->first_project; each; each = each->next) {
        owners->judged += each->is_listed;
        if (!each->is_listed || !each->baseline)
            continue;
        const void **slot =
            hash_map_slot(&owners->by_baseline, hash_map_address_key(&each->baseline));
        if (!slot)
            return false;
        *slot = each;
        owners->has_any = true;
    }
    return true;
}

static value agreed_task(tree_builder *out, const schedule_task *task,
                         const schedule_project *owner, bool has_several)
{
    const task_details *details = task->details;
    size_t mark = builder_open(out);
    if (has_several) {
        tree_put_text(out, SPAN("project"), owner->name);
        buffer_add(&out->spelling, owner->name);
        buffer_add_byte(&out->spelling, '/');
    }
    buffer_add(&out->spelling, details->record->code);
    builder_put(out, SPAN("id"), builder_spelt(out, VALUE_TEXT));
    tree_put_text(out, SPAN("name"), details->record->name);
    tree_put_text(out, SPAN("type"), span_of(task_kind_words[task->kind]));
    tree_put_date(out, SPAN("start"), task->start);
    tree_put_date(out, SPAN("end"), task->end);
    tree_put_ratio(out, SPAN("duration_days"), details->duration, task_day_seconds(details));
    return builder_close_object(out, mark);
}

bool embedded_baseline_list(const schedule *model, arena *pool, value *tasks, fault *error)
{
    arena scratch = {0};
    baseline_owners owners = {0};
    tree_builder out = {.pool = pool};
    out.failed = !find_owners(model, &scratch, &owners);
    size_t mark = builder_open(&out);
    for (size_t i = 0; owners.has_any && !out.failed && i < model->task_count; i++) {
        const schedule_project *project = model->tasks[i].details->project;
        const schedule_project *owner =
            hash_map_get(&owners.by_baseline, hash_map_address_key(&project));
        if (owner)
            builder_add(&out, agreed_task(&out, &model->tasks[i], owner, owners.judged > 1));
    }
    *tasks = builder_close_list(&out, mark);
    arena_free(&scratch);
    return builder_finish(&out, error);
}
