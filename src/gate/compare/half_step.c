/* The half-step method (AACE 29R-03, method 3.4). The earlier schedule gets only the later one's
 * progress, and is scheduled at the later data date. The move of the finish up to there is due to
 * progress, and the rest to revision. */
#include "gate/compare/pairing.h"

#include "base/readable.h"
#include "gate/schedule/tree_figures.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int64_t from, to, halfway; /* three finishes; `halfway` is ANY_TIME if there is no split */
    const char *side;          /* "earlier" or "later": the schedule that prevents a split */
    fault obstacle;            /* why it does */
} slip;

/* The end of the work that ends last, as the document itself dates it. */
static int64_t stated_finish(const schedule *model)
{
    int64_t last = ANY_TIME;
    for (const schedule_task *task = model->tasks; task < model->tasks + model->task_count; task++)
        if (task->node && !task_spans_others(task) && !task->details->is_inactive)
            last = later(last, date_seconds(task_latest_known_dates(task).end));
    return last;
}

/* Recomputes an update. Returns NULL, and sets `obstacle`, unless the engine reproduces the
 * update's own figures. */
static computed_schedule *reproduce(const update *side, arena *pool, fault *obstacle)
{
    if (!side->is_export) {
        fault_set(obstacle, "it is no export of P6 or MS Project");
        return NULL;
    }
    computed_schedule *computed = schedule_compute(side->model, pool, obstacle);
    if (!computed || computed_agrees(computed))
        return computed;
    difference_walk first = {0};
    difference_next(computed, &first);
    fault_set(obstacle, "the figures of task %s %s; see `vetbox schedule`",
              task_label_of(side->model, &side->model->tasks[first.index]).text,
              first.standing == STANDING_WRONG ? "do not follow from the logic"
                                               : "cannot be assessed");
    return NULL;
}

/* Gives the lags out of a node that are percentages the lengths that a new `duration` implies. They
 * grow with the work, so that growth is progress too. */
static void rescale_lags(network *net, const net_node *at, int64_t duration)
{
    for (uint32_t i = at->first_out; i < at[1].first_out; i++) {
        edge *link = &net->edges[net->outs[i]];
        int64_t lag;
        if (link->percent && duration >= 0 &&
            !__builtin_mul_overflow(duration, link->percent, &lag))
            link->lag = later(sooner(lag / (INT64_C(100) * PERCENT_UNIT), LONGEST_SCHEDULED),
                              -LONGEST_SCHEDULED);
    }
}

/* Returns the status date if no unstarted work lies before it, and otherwise ANY_TIME. MS Project
 * moves no work for its status date. Its user may do so with constraints, which would then pass for
 * revisions. */
static int64_t date_moved_up_to(const computed_schedule *new)
{
    const network *net = &new->net;
    int64_t status_date = date_seconds(net->projects->source->data_date);
    for (size_t i = 0; status_date != ANY_TIME && i < net->model->task_count; i++)
        if (net->nodes[i].role == ROLE_WORK && !node_is_started(&net->nodes[i]) &&
            calendar_seconds_between(net->nodes[i].hours, new->run.own[i].early.start,
                                     status_date) > 0)
            return ANY_TIME;
    return status_date;
}

/* Copies the later update's progress and data date into the earlier network. Work that has not
 * begun keeps its old duration, since a new one is a revision. */
static void take_progress(const pairing *in, network *old, const network *new)
{
    for (net_node *at = old->nodes; at < old->nodes + old->model->task_count; at++) {
        const schedule_task *task =
            at->task->node ? task_index_find(&in->new.by_id, at->task->id) : NULL;
        const net_node *now = task ? &new->nodes[task - new->model->tasks] : NULL;
        if (!now)
            continue;
        network_project *project = &old->projects[at->project - old->projects];
        if (old->model->program == PROGRAM_P6) {
            project->data_date = now->project->data_date;
            project->start = later(date_seconds(project->options->start), project->data_date);
        }
        if (at->role == ROLE_WORK && now->role == ROLE_WORK &&
            (node_is_started(at) || node_is_started(now))) {
            at->progress = now->progress;
            rescale_lags(old, at, task->details->duration);
        }
    }
}

static void find_halfway(const pairing *in, slip *result, arena *scratch)
{
    result->side = "earlier";
    computed_schedule *old = reproduce(&in->old, scratch, &result->obstacle);
    if (!old)
        return;
    result->side = "later";
    const computed_schedule *new = reproduce(&in->new, scratch, &result->obstacle);
    if (!new)
        return;
    take_progress(in, &old->net, &new->net);
    if (in->old.model->program == PROGRAM_MS_PROJECT)
        old->net.new_work_waits_until = date_moved_up_to(new);
    old->run.has_late_dates = false;
    pass_forward(&old->run);
    result->halfway = pass_finish(&old->run);
}

static int64_t days_between(int64_t from, int64_t to)
{
    return to / SECONDS_PER_DAY - from / SECONDS_PER_DAY;
}

static value days_value(tree_builder *out, int64_t from, int64_t to)
{
    return from == ANY_TIME || to == ANY_TIME ? builder_null(out)
                                              : length_value(out, days_between(from, to), 1);
}

static void add_move(buffer *out, const slip *own)
{
    int64_t days = days_between(own->from, own->to);
    if (days)
        buffer_printf(out, "the finish %s %lld day%s, from ", days > 0 ? "slipped" : "came forward",
                      llabs(days), llabs(days) == 1 ? "" : "s");
    else
        buffer_add_string(out, "the finish stayed on ");
    buffer_add_string(out, readable_day(own->from / SECONDS_PER_DAY).text);
    if (days)
        buffer_printf(out, " to %s", readable_day(own->to / SECONDS_PER_DAY).text);
}

static void add_words(buffer *out, const slip *own)
{
    if (own->from == ANY_TIME || own->to == ANY_TIME) {
        buffer_printf(out, "the %s schedule has no finish date",
                      own->from == ANY_TIME ? "earlier" : "later");
        return;
    }
    add_move(out, own);
    if (own->halfway == ANY_TIME)
        buffer_printf(out,
                      "; there is no split into progress and revision, since the %s schedule "
                      "cannot be reproduced: %s",
                      own->side, own->obstacle.message);
    else
        buffer_printf(out, ": %+" PRId64 " from progress and %+" PRId64 " from revision",
                      days_between(own->from, own->halfway), days_between(own->halfway, own->to));
}

static value slip_value(tree_builder *out, const slip *own)
{
    size_t mark = builder_open(out);
    builder_put(out, SPAN("from"), instant_value(out, own->from));
    builder_put(out, SPAN("to"), instant_value(out, own->to));
    builder_put(out, SPAN("days"), days_value(out, own->from, own->to));
    builder_put(out, SPAN("half_step"), instant_value(out, own->halfway));
    builder_put(out, SPAN("progress_days"), days_value(out, own->from, own->halfway));
    builder_put(out, SPAN("revision_days"), days_value(out, own->halfway, own->to));
    add_words(&out->spelling, own);
    builder_put(out, SPAN("message"), builder_spelt(out, VALUE_TEXT));
    return builder_close_object(out, mark);
}

bool schedules_measure_slip(const reading *old, const reading *new, arena *pool, value *result,
                            fault *error)
{
    pairing in;
    if (!pairing_start(&in, old, new, pool, error))
        return pairing_finish(&in, false, error);
    slip own = {stated_finish(in.old.model), stated_finish(in.new.model), .halfway = ANY_TIME};
    if (in.new.is_export) {
        find_halfway(&in, &own, &in.scratch);
    } else {
        own.side = "later";
        reproduce(&in.new, &in.scratch, &own.obstacle);
    }
    in.out.failed |= own.halfway == ANY_TIME && own.obstacle.kind == FAULT_OUT_OF_MEMORY;
    *result = slip_value(&in.out, &own);
    return pairing_finish(&in, true, error);
}
