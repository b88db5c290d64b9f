/* This folder, the engine, recomputes a schedule that P6 or MS Project exported, and compares the
 * results with the figures that the program stored. Callers use computed.h and computed_tree.h.
 *
 * Start with this file, which is the schedule as a graph without loops. The files network*.c build
 * it, and nothing in it comes from a stored early date, late date or float. pass.h walks it forward
 * and back, and asks p6_rules.c or project_rules.c to place each node. differences.c then finds the
 * figures that differ, and causes.h says why. longest_path.c and critical_test.h study the
 * result. */
#pragma once

#include "base/text.h"
#include "gate/engine/work_time.h"
#include "gate/schedule/export.h"

/* The longest duration or lag that the engine takes, in seconds. */
#define LONGEST_SCHEDULED ((int64_t)LIMIT_SCHEDULED_HOURS * SECONDS_PER_HOUR)

/* The part that a node plays in a pass. A summary of MS Project is two nodes: gate and roll-up. */
typedef enum __attribute__((packed)) {
    ROLE_WORK,     /* a task or a milestone */
    ROLE_SPAN,     /* P6's level of effort or WBS summary: it follows others, and drives none */
    ROLE_GATE,     /* the way into a summary of MS Project, which hands bounds down to its tasks */
    ROLE_ROLL_UP,  /* the way out of one, which gathers their dates */
    ROLE_BRIDGE,   /* an inactive task that joins its predecessors to its successors */
    ROLE_LEFT_OUT, /* any other inactive task, or one of a project that has no bearing */
} node_role;

/* How far a task has come. The half step copies this from the later update into the earlier. */
typedef struct {
    period actual;
    int64_t remaining, resume, expected_end;
    const task_scheduling *scheduling;
    task_status status;
} task_progress;

typedef struct {
    const schedule_project *source;
    const scheduling_options *options;
    int64_t data_date; /* in MS Project, the start */
    int64_t start;     /* before which no new work begins */
    uint32_t group;    /* the first of the projects that links join it to, itself included */
    bool is_judged;    /* some of its tasks are in the tree */
    bool is_needed;    /* it is judged, or in a group with one that is */
} network_project;

typedef struct {
    const schedule_task *task;
    const network_project *project;
    const calendar *hours;
    task_progress progress;
    uint32_t first_in, first_out; /* into `ins` and `outs`, up to those of the next node */
    uint32_t gate;                /* where links come in: the node itself, except in a summary */
    node_role role;
    bool is_constrained;    /* copied here so that a pass need not fetch each task's details */
    bool lacks_calendar;    /* it, or a lag into it, is on a stand-in calendar */
    bool lacks_predecessor; /* one of its predecessors is outside the file */
    bool is_stretched;      /* the critical test set its length, which overrides all else */
} net_node;

typedef struct {
    uint32_t from, to;
    int64_t lag;
    const calendar *hours; /* of the lag; NULL where the edge joins a summary and a task of it */
    link_type type;
    int32_t percent; /* as in a link_record */
} edge;

typedef struct {
    const schedule *model;

    /* One node for each task, at its index, and then the gates. A further one, past `node_count`,
     * marks the end of the last node's edges. */
    net_node *nodes;
    size_t node_count;
    edge *edges;
    size_t edge_count;
    uint32_t *ins, *outs; /* indexes of edges, by the node that they enter and leave */
    uint32_t *order;      /* indexes of nodes, with each after all that it depends on */
    network_project *projects;
    size_t project_count;
    int64_t new_work_waits_until; /* in MS Project; ANY_TIME except in a comparison */
} network;

/* Makes the network of an export. It refuses a loop, a calendar with no working time, and a length
 * past the limit. */
bool network_build(network *net, schedule *model, arena *pool, fault *error);

/* The steps of network_build() that have files of their own, in the order in which it calls
 * them. */
bool network_add_projects(network *net, arena *pool, fault *error);
bool network_join(network *net, arena *pool, fault *error);
bool network_sort(network *net, arena *pool, fault *error);

/* The hours of `source`, which may be NULL, or a stand-in if it has none that can be used. */
const calendar *network_hours_of(const schedule_calendar *source);

/* Sets `*hours` as network_hours_of() does, for the node `user` or a lag into it. It notes on the
 * node when a stand-in is a guess, and refuses a calendar that has no working time. */
bool network_take_calendar(net_node *user, const schedule_calendar *source, const calendar **hours,
                           fault *error);

/* What a message calls a task: its id, and in MS Project, which hides the ids, its name too. */
typedef struct {
    char text[2 * sizeof(shown) + 4];
} task_label;

task_label task_label_of(const schedule *model, const schedule_task *task);

/* Sets a fault at the task's line, with the task's label before the message. Returns false. */
bool network_refuse(const network *net, const net_node *at, fault *error, const char *format, ...)
    PRINTF_LIKE(4);

typedef struct {
    const uint32_t *next, *end;
    const edge *all;
} edge_walk;

static inline edge_walk edges_into(const network *net, const net_node *at)
{
    return (edge_walk){net->ins + at->first_in, net->ins + at[1].first_in, net->edges};
}

static inline edge_walk edges_out_of(const network *net, const net_node *at)
{
    return (edge_walk){net->outs + at->first_out, net->outs + at[1].first_out, net->edges};
}

/* Returns the next edge, or NULL after the last. */
static inline const edge *edge_next(edge_walk *walk)
{
    return walk->next < walk->end ? &walk->all[*walk->next++] : NULL;
}

static inline bool edge_leaves_finish(const edge *link)
{
    return link_is_from_finish(link->type);
}

static inline bool edge_enters_finish(const edge *link)
{
    return link_is_to_finish(link->type);
}

static inline const task_scheduling *node_scheduling(const net_node *at)
{
    return at->progress.scheduling;
}

/* The work of the node's resources, or NULL unless its dates follow them. */
static inline const resource_work *node_resources(const net_node *at)
{
    return at->is_stretched ? NULL : node_scheduling(at)->work;
}

/* Whether one of those resources is on another calendar than the node. */
static inline bool node_has_other_hours(const net_node *at)
{
    for (const resource_work *work = node_resources(at); work; work = work->next)
        if (network_hours_of(work->calendar) != at->hours)
            return true;
    return false;
}

static inline bool node_is_started(const net_node *at)
{
    return at->progress.status != TASK_NOT_STARTED;
}

static inline bool node_is_complete(const net_node *at)
{
    return at->progress.status == TASK_COMPLETE;
}

static inline bool node_is_open_work(const net_node *at)
{
    return at->role == ROLE_WORK && !node_is_complete(at);
}

static inline bool node_has_constraint(const net_node *at, constraint_kind kind)
{
    if (!at->is_constrained)
        return false;
    const constraint_kind *kinds = at->task->details->constraint_kinds;
    return kinds[0] == kind || kinds[1] == kind;
}
