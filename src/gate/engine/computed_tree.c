#include "gate/engine/computed_tree.h"

#include "formats/json_writer.h"
#include "gate/engine/causes.h"
#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"

/* The figures that are shown for a task. Complete work shows its actual dates, since its place in
 * the pass only says where P6's retained logic goes through it. */
static timing shown_timing(const computed_schedule *self, size_t index)
{
    const net_node *at = &self->net.nodes[index];
    timing own = self->run.own[index];
    if (at->role >= ROLE_BRIDGE)
        own.early = own.late = (period){ANY_TIME, ANY_TIME};
    else if (node_is_complete(at) && at->role != ROLE_ROLL_UP)
        own.early = own.late = at->progress.actual;
    return own;
}

static value figure_value(tree_builder *out, figure_kind kind, const timing *own,
                          const schedule_task *task)
{
    int64_t figure = timing_figure(own, kind);
    return kind < FIGURE_TOTAL_FLOAT ? instant_value(out, figure)
                                     : length_value(out, figure, task_day_seconds(task->details));
}

static value standing_value(const tree_builder *out, task_standing standing)
{
    bool is_assessed = standing != STANDING_UNASSESSED && standing != STANDING_FOLLOWS_UNASSESSED;
    return is_assessed ? builder_flag(out, standing == STANDING_AGREES) : builder_null(out);
}

static value task_value(tree_builder *out, const computed_schedule *self, size_t index)
{
    timing own = shown_timing(self, index);
    size_t mark = builder_open(out);
    for (figure_kind kind = 0; kind <= FIGURE_FREE_FLOAT; kind++)
        builder_put(out, span_of(figure_name(kind)),
                    figure_value(out, kind, &own, self->net.nodes[index].task));
    builder_put(out, SPAN("critical"), builder_flag(out, computed_is_critical(self, index)));
    builder_put(out, SPAN("longest_path"),
                builder_flag(out, self->results[index].is_on_longest_path));
    builder_put(out, SPAN("agrees"), standing_value(out, self->results[index].standing));
    return builder_close_object(out, mark);
}

static value tasks_value(tree_builder *out, const computed_schedule *self)
{
    const schedule *model = self->net.model;
    size_t mark = builder_open(out);
    for (size_t i = 0; i < model->task_count; i++) {
        const schedule_task *task = &model->tasks[i];
        if (!task->node)
            continue;
        out->offset = task->node->offset;
        builder_put(out, value_span(task->id), task_value(out, self, i));
    }
    out->offset = 0;
    return builder_close_object(out, mark);
}

static value figures_value(tree_builder *out, const computed_schedule *self, size_t index,
                           const timing *own)
{
    size_t mark = builder_open(out);
    for (figure_kind kind = 0; kind < FIGURE_COUNT; kind++)
        if (figures_have(self->results[index].differing, kind))
            builder_put(out, span_of(figure_name(kind)),
                        figure_value(out, kind, own, self->net.nodes[index].task));
    return builder_close_object(out, mark);
}

static value difference_value(tree_builder *out, const computed_schedule *self, size_t index)
{
    const schedule_task *task = self->net.nodes[index].task;
    const task_result *result = &self->results[index];
    bool is_wrong =
        result->standing == STANDING_WRONG || result->standing == STANDING_FOLLOWS_WRONG;
    out->offset = task->node->offset;
    size_t mark = builder_open(out);
    builder_put(out, SPAN("id"), *task->id);
    builder_put(out, SPAN("name"), builder_text(out, task->details->record->name));
    builder_put(out, SPAN("assessed"), builder_flag(out, is_wrong));
    builder_put(out, SPAN("cause"), builder_text(out, span_of(cause_name(result->cause))));
    builder_put(out, SPAN("stored"), figures_value(out, self, index, &self->stored[index]));
    builder_put(out, SPAN("computed"),
                figures_value(out, self, index, computed_right_figures(self, index)));
    span name = task->details->record->name;
    buffer_printf(&out->spelling, "%s%s%s: ", text_show(value_span(task->id)).text,
                  name.length ? " " : "", name.length ? text_quote(name).text : "");
    difference_add_words(&out->spelling, self, index);
    builder_put(out, SPAN("message"), builder_spelt(out, VALUE_TEXT));
    return builder_close_object(out, mark);
}

static value differences_value(tree_builder *out, const computed_schedule *self)
{
    size_t mark = builder_open(out);
    for (difference_walk walk = {0}; difference_next(self, &walk);)
        builder_add(out, difference_value(out, self, walk.index));
    out->offset = 0;
    return builder_close_list(out, mark);
}

static value path_value(tree_builder *out, const computed_schedule *self)
{
    size_t count = 0;
    const net_node **path = computed_longest_path(self, out->pool, &count);
    out->failed |= !path;
    size_t mark = builder_open(out);
    for (size_t i = 0; path && i < count; i++)
        builder_add(out, *path[i]->task->id);
    return builder_close_list(out, mark);
}

bool critical_test_to_tree(const critical_test *test, arena *pool, value *tree, fault *error)
{
    tree_builder builder = {.pool = pool};
    tree_builder *out = &builder;
    size_t mark = builder_open(out);
    builder_put(out, SPAN("delayed"), *test->delayed->task->id);
    builder_put(out, SPAN("last"), *test->last->task->id);
    builder_put(out, SPAN("delay_days"), length_value(out, test->delay / SECONDS_PER_DAY, 1));
    builder_put(out, SPAN("moved_days"), length_value(out, test->moved / SECONDS_PER_DAY, 1));
    *tree = builder_close_object(out, mark);
    return builder_finish(out, error);
}

static void put_summary(tree_builder *out, const computed_schedule *self)
{
    builder_put(out, SPAN("source"),
                builder_text(out, span_of(program_words[self->net.model->program])));
    builder_put(out, SPAN("agrees"), builder_flag(out, computed_agrees(self)));
    builder_put(out, SPAN("finish"), instant_value(out, pass_finish(&self->run)));
    builder_put(out, SPAN("stored_finish"), instant_value(out, computed_stored_finish(self)));
    builder_put(out, SPAN("longest_path"), path_value(out, self));
}

bool computed_to_tree(const computed_schedule *self, arena *pool, value *tree, fault *error)
{
    tree_builder builder = {.pool = pool};
    tree_builder *out = &builder;
    size_t mark = builder_open(out);
    put_summary(out, self);
    builder_put(out, SPAN("differences"), differences_value(out, self));
    builder_put(out, SPAN("tasks"), tasks_value(out, self));
    *tree = builder_close_object(out, mark);
    return builder_finish(out, error);
}

static void write_key(output *out, span key)
{
    json_add_safe_text(&out->pending, key);
    buffer_add_byte(&out->pending, ':');
}

static void write_summary(output *out, const computed_schedule *self, arena *scratch)
{
    fault error;
    tree_builder builder = {.pool = scratch};
    size_t mark = builder_open(&builder);
    put_summary(&builder, self);
    value summary = builder_close_object(&builder, mark);
    out->pending.failed |= !builder_finish(&builder, &error);
    for (size_t i = 0; !out->pending.failed && i < value_length(&summary); i++) {
        write_key(out, value_span(value_key_at(&summary, i)));
        json_write_compact(out, value_member_at(&summary, i));
        buffer_add_byte(&out->pending, ',');
    }
}

static void write_entry(output *out, const computed_schedule *self, size_t index, arena *scratch,
                        value (*make)(tree_builder *, const computed_schedule *, size_t))
{
    fault error;
    arena_reset(scratch);
    tree_builder builder = {.pool = scratch};
    value entry = make(&builder, self, index);
    if (builder_finish(&builder, &error))
        json_write_compact(out, &entry);
    else
        out->pending.failed = true;
}

void computed_write_json(output *out, const computed_schedule *self)
{
    const schedule *model = self->net.model;
    arena scratch = {0};
    buffer_add_byte(&out->pending, '{');
    write_summary(out, self, &scratch);
    buffer_add_string(&out->pending, "\"differences\":[");
    size_t count = 0;
    for (difference_walk walk = {0}; difference_next(self, &walk);) {
        buffer_add_string(&out->pending, count++ ? "," : "");
        write_entry(out, self, walk.index, &scratch, difference_value);
    }
    buffer_add_string(&out->pending, "],\"tasks\":{");
    count = 0;
    for (size_t i = 0; i < model->task_count; i++) {
        if (!model->tasks[i].node)
            continue;
        buffer_add_string(&out->pending, count++ ? "," : "");
        write_key(out, value_span(model->tasks[i].id));
        write_entry(out, self, i, &scratch, task_value);
    }
    buffer_add_string(&out->pending, "}}");
    arena_free(&scratch);
}
