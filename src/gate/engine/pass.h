/* One run over a network: forward for the early dates, back for the late ones, and then floats. */
#pragma once

#include "gate/engine/network.h"

/* What holds a task back where no link does. Any other driver is the index of an edge. */
enum { DRIVEN_BY_START = -1, DRIVEN_BY_CONSTRAINT = -2, DRIVEN_BY_OTHER = -3 };

/* The figures of one node. In P6 the dates are those of the work that is left. Complete work has
 * none left, but it still has a place, since retained logic passes through it. */
typedef struct {
    period early, late;
    int64_t length; /* of the work that is left */
    int64_t total_float, free_float;
    int64_t driver;     /* what set the early dates */
    int64_t free_until; /* of a summary: how late a task in it can end and delay no successor */
} timing;

typedef struct {
    const network *net;
    const struct program_rules *rules;
    timing *own; /* the results, for each node */

    /* A node is placed from the dates that its neighbours have in `seen`. That is `own`, except in
     * a run that checks stored dates: there it has those of `pins` wherever they are given. */
    timing *seen;
    const timing *pins;

    int64_t *finishes; /* the last early finish of each project; then of each group */
    bool has_late_dates;
} pass;

/* How one program places a node. Each function fills in its own part of `result`. */
typedef struct program_rules {
    void (*place_early)(const pass *run, const net_node *at, timing *result);
    void (*place_late)(const pass *run, const net_node *at, timing *result);
    int64_t (*total_float)(const pass *run, const net_node *at);

    /* How far its predecessor could slip before the successor must, or NEVER if it never must. */
    int64_t (*slack)(const pass *run, const edge *link);

    /* Whether the successor could be no earlier because of this edge. */
    bool (*drives)(const pass *run, const edge *link);

    /* Runs after both passes. It moves work that is as late as possible, and dates summaries. */
    bool (*settle)(pass *run, arena *pool);

    bool keeps_free_float_within_total;
} program_rules;

extern const program_rules p6_rules, project_rules;

/* pass_start() allocates a run, and pass_run() computes every figure. `pins` holds the stored
 * figures of each node, or is NULL. Both return false when memory runs out. */
bool pass_start(pass *run, const network *net, const timing *pins, arena *pool);
bool pass_run(pass *run, arena *pool);

/* The first part of pass_run(), which is enough for the finish. */
void pass_forward(pass *run);

/* Lets the neighbours of a node see its new dates. */
void pass_show(pass *run, size_t index);

/* The last early finish of the projects that are judged, or ANY_TIME if they have no work. */
int64_t pass_finish(const pass *run);

/* Dates P6's levels of effort and WBS summaries. Returns false when memory runs out. */
bool p6_place_spans(pass *run, arena *pool);

static inline size_t node_index(const network *net, const net_node *at)
{
    return (size_t)(at - net->nodes);
}

static inline const timing *pass_seen(const pass *run, const net_node *at)
{
    return &run->seen[node_index(run->net, at)];
}

static inline int64_t pass_project_finish(const pass *run, const network_project *project)
{
    return run->finishes[project - run->net->projects];
}

/* When the project's work ends, or that of all that are linked to it if they share a finish. */
static inline int64_t pass_shared_finish(const pass *run, const network_project *project)
{
    return project->options->shares_finish ? run->finishes[run->net->project_count + project->group]
                                           : pass_project_finish(run, project);
}

/* Bounds on the start and the end of a task that is being placed, and what set each. */
typedef struct {
    period at;
    int64_t start_driver, end_driver;
} bounds;

static inline void bounds_raise(bounds *own, bool is_on_end, int64_t when, int64_t driver)
{
    int64_t *bound = is_on_end ? &own->at.end : &own->at.start;
    if (when <= *bound)
        return;
    *bound = when;
    *(is_on_end ? &own->end_driver : &own->start_driver) = driver;
}

static inline void bounds_lower(period *own, bool is_on_end, int64_t when)
{
    int64_t *bound = is_on_end ? &own->end : &own->start;
    *bound = sooner(*bound, when);
}

/* What a constraint does. One that holds back bounds the early dates from below, one that presses
 * bounds the late dates from above, and a mandatory one sets both. */
typedef struct {
    bool is_on_end, holds_back, presses, is_mandatory;
    int64_t date;
} constraint_effect;

/* The effect of a node's first or second constraint. It has none if it lacks a date, or if progress
 * has passed the end that it is on. */
constraint_effect constraint_effect_of(const net_node *at, size_t number);

/* The dates of a task that follows its resources, from a start or up to an end. Each resource works
 * its own hours, and the task lasts from the first of them to the last. */
period resources_from(const resource_work *work, int64_t start);
period resources_until(const resource_work *work, int64_t end);
