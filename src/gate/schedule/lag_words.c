#include "gate/schedule/lag_words.h"

#include "gate/expr/evaluate.h"
#include "gate/schedule/tree_figures.h"
#include "model/show.h"

#include <stdlib.h>

worded_lag lag_of_link(const schedule *model, const schedule_task *to, const schedule_link *link)
{
    const schedule_task *from =
        link->predecessor == NO_TASK ? to : &model->tasks[link->predecessor];
    bool is_on_clock = link_is_on_clock(link, to);
    const schedule_calendar *measure = is_on_clock ? NULL : link_calendar(from, to);
    int64_t day = measure ? measure->day_seconds : SECONDS_PER_DAY;
    if (!to->details->record)
        return (worded_lag){link->lag, link->is_in_days ? day : 0,
                            link->is_elapsed ? "elapsed " : ""};
    bool is_in_days = (measure || is_on_clock) && llabs(link->lag) >= day;
    return (worded_lag){link->lag, is_in_days ? day : 0, is_on_clock ? "elapsed " : "working "};
}

static void add_length(buffer *out, worded_lag lag)
{
    int64_t unit = lag.day_seconds > 0 ? lag.day_seconds : SECONDS_PER_HOUR;
    length_add_in_units(out, lag.seconds, unit);
    buffer_printf(out, " %s%s%s", lag.kind, lag.day_seconds > 0 ? "day" : "hour",
                  llabs(lag.seconds) == unit ? "" : "s");
}

void lag_add_clause(buffer *out, worded_lag lag)
{
    if (!lag.seconds)
        return;
    buffer_add_string(out, lag.seconds > 0 ? " with a lag of " : " with a lead of ");
    lag.seconds = llabs(lag.seconds);
    add_length(out, lag);
}

/* The function of expressions */

/* Maps the tree's value of each link that has a lag to its task. NULL means an error. */
static const hash_map *index_lags(expr_run *run, const expr *node, const schedule *model)
{
    bool is_new;
    memo *kept = run_memo(run, node->operands, EXPR_FOR_RUN, &is_new);
    if (!kept || kept->prepared)
        return kept ? kept->prepared : NULL;
    arena *pool = &run->pools[EXPR_FOR_RUN];
    hash_map *tasks = arena_alloc(pool, sizeof *tasks);
    bool ok = tasks && hash_map_init(tasks, pool, 0);
    for (const schedule_task *to = model->tasks; ok && to < model->tasks + model->task_count; to++)
        for (size_t i = 0; ok && to->node && i < to->link_count; i++) {
            if (!to->links[i].lag)
                continue;
            const value *entry = &to->link_nodes[i];
            const void **slot = hash_map_slot(tasks, hash_map_address_key(&entry));
            ok = slot != NULL;
            if (slot)
                *slot = to;
        }
    if (!ok)
        run_out_of_memory(run);
    return kept->prepared = ok ? tasks : NULL;
}

static void add_written_part(buffer *out, const value *count, const char *unit)
{
    decimal number;
    if (!value_to_decimal(count, &number) || !number.coefficient)
        return;
    buffer_printf(out, "%s%s %s%s", out->length ? " " : "", value_show(count).text, unit,
                  decimal_compare(decimal_abs(number), decimal_of(1)) ? "s" : "");
}

bool call_show_lag(expr_run *run, const expr *node, const datum *given, datum *out)
{
    const schedule *model = run->inputs.derived ? run->inputs.derived->document->schedule : NULL;
    const hash_map *tasks = model ? index_lags(run, node, model) : NULL;
    if (model && !tasks)
        return false;
    const value *entry = given->node;
    const schedule_task *to = tasks ? hash_map_get(tasks, hash_map_address_key(&entry)) : NULL;
    buffer words = {0};
    if (to) {
        add_length(&words, lag_of_link(model, to, &to->links[entry - to->link_nodes]));
    } else {
        add_written_part(&words, value_get(entry, SPAN("lag_days")), "day");
        add_written_part(&words, value_get(entry, SPAN("lag_hours")), "hour");
    }
    buffer_add_string(&words, words.length ? "" : "0 days");
    bool ok = words.failed ? run_out_of_memory(run) : run_copy_text(run, buffer_span(&words), out);
    buffer_free(&words);
    return ok;
}
