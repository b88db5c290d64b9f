/* A recomputed schedule as the text that `vetbox schedule` prints. */
#include "gate/engine/computed_tree.h"

#include "base/readable.h"
#include "gate/engine/causes.h"

static void add_name(buffer *out, const schedule_task *task)
{
    span name = task->details->record->name;
    buffer_printf(out, "%s%s%s", text_show(value_span(task->id)).text, name.length ? " " : "",
                  text_show(name).text);
}

static void add_rest(buffer *out, size_t count, size_t most_listed)
{
    if (count > most_listed)
        buffer_printf(out, "  and %zu more\n", count - most_listed);
}

static void add_finish(buffer *out, const computed_schedule *self)
{
    int64_t finish = pass_finish(&self->run);
    int64_t stored = computed_stored_finish(self);
    if (finish == ANY_TIME)
        return;
    buffer_printf(out, "Finish: %s", readable_time(finish).text);
    if (stored != finish && stored != ANY_TIME)
        buffer_printf(out, ", where the file says %s", readable_time(stored).text);
    buffer_add_string(out, "\n\n");
}

static void add_path(buffer *out, const computed_schedule *self, size_t most_listed)
{
    arena scratch = {0};
    size_t count = 0;
    const net_node **path = computed_longest_path(self, &scratch, &count);
    out->failed |= !path;
    if (count)
        buffer_printf(out, "Longest path (%zu):\n", count);
    for (size_t i = 0; i < count && i < most_listed; i++) {
        const timing *own = pass_seen(&self->run, path[i]);
        buffer_printf(out, "  %11s to %11s  ",
                      readable_day(own->early.start / SECONDS_PER_DAY).text,
                      readable_day(own->early.end / SECONDS_PER_DAY).text);
        add_name(out, path[i]->task);
        buffer_add_string(out, " (float ");
        length_add_days(out, own->total_float, path[i]->task);
        buffer_add_string(out, ")\n");
    }
    add_rest(out, count, most_listed);
    buffer_add_string(out, count ? "\n" : "");
    arena_free(&scratch);
}

static void add_differences(buffer *out, const computed_schedule *self, size_t most_listed)
{
    static const char *const headings[] = {
        [STANDING_WRONG] = "First causes",
        [STANDING_UNASSESSED] = "Not assessed",
        [STANDING_FOLLOWS_WRONG] = "Wrong because of those",
        [STANDING_FOLLOWS_UNASSESSED] = "Not assessed because of those",
    };
    size_t listed[STANDING_AGREES] = {0};
    for (difference_walk walk = {0}; difference_next(self, &walk);) {
        size_t count = self->counts[walk.standing];
        size_t number = ++listed[walk.standing];
        if (number == 1)
            buffer_printf(out, "%s (%zu):\n", headings[walk.standing], count);
        if (number <= most_listed) {
            buffer_add_string(out, "  ");
            add_name(out, self->net.nodes[walk.index].task);
            buffer_add_string(out, ": ");
            difference_add_words(out, self, walk.index);
            buffer_add_byte(out, '\n');
        }
        if (number == count) {
            add_rest(out, count, most_listed);
            buffer_add_byte(out, '\n');
        }
    }
}

void computed_add_text(buffer *out, const computed_schedule *self, size_t most_listed)
{
    const size_t *counts = self->counts;
    size_t wrong = counts[STANDING_WRONG] + counts[STANDING_FOLLOWS_WRONG];
    size_t unassessed = counts[STANDING_UNASSESSED] + counts[STANDING_FOLLOWS_UNASSESSED];
    add_finish(out, self);
    add_path(out, self, most_listed);
    add_differences(out, self, most_listed);
    buffer_printf(out, "%s  %zu agree, %zu differ, %zu not assessed\n",
                  wrong        ? "DIFFERS"
                  : unassessed ? "NOT ASSESSED"
                               : "AGREES",
                  counts[STANDING_AGREES], wrong, unassessed);
}
