/* P6's levels of effort and WBS summaries, which take their dates from other activities. */
#include "gate/engine/pass.h"

typedef struct {
    period early, late;
} extent;

static const extent no_extent = {{NEVER, ANY_TIME}, {NEVER, ANY_TIME}};

/* Widens one end of a level of effort to reach one end of a linked activity. */
static void take_link(extent *all, bool is_for_end, const timing *other, bool is_at_end,
                      const calendar *hours, int64_t lag)
{
    int64_t early = moved_by(hours, is_at_end ? other->early.end : other->early.start, lag);
    int64_t late = moved_by(hours, is_at_end ? other->late.end : other->late.start, lag);
    period_widen(&all->early, is_for_end ? (period){NEVER, early} : (period){early, ANY_TIME});
    period_widen(&all->late, is_for_end ? (period){NEVER, late} : (period){late, ANY_TIME});
}

/* Whether a node has its dates yet. place_span() marks a span by setting its driver. */
static bool is_placed(const pass *run, uint32_t index)
{
    node_role role = run->net->nodes[index].role;
    return role == ROLE_WORK || (role == ROLE_SPAN && run->own[index].driver == DRIVEN_BY_OTHER);
}

static extent extent_of_links(const pass *run, const net_node *at)
{
    const network *net = run->net;
    extent all = no_extent;
    edge_walk walk = edges_into(net, at);
    for (const edge *link; (link = edge_next(&walk));)
        if (is_placed(run, link->from))
            take_link(&all, edge_enters_finish(link), &run->seen[link->from],
                      edge_leaves_finish(link), link->hours, link->lag);
    walk = edges_out_of(net, at);
    for (const edge *link; (link = edge_next(&walk));)
        if (is_placed(run, link->to))
            take_link(&all, edge_leaves_finish(link), &run->seen[link->to],
                      edge_enters_finish(link), link->hours, -link->lag);
    return all;
}

/* Returns for each part of the WBS the extent of the open work in it and below it, or NULL when
 * memory runs out. */
static extent *extents_of_parts(const pass *run, arena *pool)
{
    const schedule *model = run->net->model;
    extent *parts = arena_alloc(pool, (model->part_count + 1) * sizeof *parts);
    for (size_t i = 0; parts && i < model->part_count; i++)
        parts[i] = no_extent;
    for (size_t i = 0; parts && i < model->task_count; i++) {
        const label *part = model->tasks[i].details->record->part;
        bool counts = node_is_open_work(&run->net->nodes[i]);
        for (size_t depth = 0; counts && part && depth < LIMIT_WBS_LEVELS; depth++) {
            period_widen(&parts[part->number].early, run->seen[i].early);
            period_widen(&parts[part->number].late, run->seen[i].late);
            part = part->parent;
        }
    }
    return parts;
}

static period on_own_hours(const net_node *at, period dates)
{
    int64_t start = start_after(at->hours, dates.start, 0);
    return (period){start, later(start, end_after(at->hours, dates.end, 0))};
}

static void place_span(const pass *run, const net_node *at, extent all, timing *result)
{
    const network_project *project = at->project;
    int64_t finish = later(pass_shared_finish(run, project), project->data_date);
    if (all.early.start == NEVER || node_is_started(at))
        all.early.start = project->data_date;
    all.early.start = later(all.early.start, project->data_date);
    all.early.end = later(all.early.end, all.early.start);
    if (all.late.end == ANY_TIME)
        all.late.end = finish;
    all.late.start = sooner(all.late.start, all.late.end);
    result->early = on_own_hours(at, all.early);
    result->late = on_own_hours(at, all.late);
    result->length = calendar_seconds_between(at->hours, result->early.start, result->early.end);
    result->driver = DRIVEN_BY_OTHER;
}

/* A span may hang on another at either end, so all are placed forward and then again backward. */
bool p6_place_spans(pass *run, arena *pool)
{
    const extent *parts = NULL;
    size_t count = run->net->node_count;
    for (size_t step = 0; step < 2 * count; step++) {
        size_t i = run->net->order[step < count ? step : 2 * count - 1 - step];
        const net_node *at = &run->net->nodes[i];
        if (at->role != ROLE_SPAN)
            continue;
        const label *part = at->task->details->record->part;
        bool is_summary = at->task->kind == KIND_SUMMARY;
        if (is_summary && !parts)
            parts = extents_of_parts(run, pool);
        if (is_summary && !parts)
            return false;
        extent all = is_summary ? no_extent : extent_of_links(run, at);
        place_span(run, at, is_summary && part ? parts[part->number] : all, &run->own[i]);
        pass_show(run, i);
    }
    return true;
}
