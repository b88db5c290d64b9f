/* What the readers of P6's and MS Project's exports share: they add tasks and links to a model in
 * the order of the file, and export_finish() does the rest, so that the two cannot drift apart. */
#pragma once

#include "gate/schedule/schedule.h"
#include "model/reading.h"

typedef struct {
    span key; /* what the file calls the predecessor */
    uint32_t line;
} link_record;

/* What an export says of a task, and a plain tree either does not say or holds itself. */
typedef struct task_record {
    span code, name;
    schedule_dates forecast;                        /* the early dates that the program stored */
    const link_record *links;                       /* one for each link of the task */
    span unknown_constraints[CONSTRAINTS_PER_TASK]; /* the file's own codes for them */
    uint32_t index;                                 /* of the task */
    uint32_t line, successors, resources;
    bool is_stand_in; /* it is MS Project's copy of a task in another project */
} task_record;

/* A link until the file has been read, when those of each task are brought together. */
typedef struct {
    schedule_link own;
    link_record record;
    uint32_t successor;
    bool is_percentage; /* its lag is in hundredths of a per cent, until its reader settles that */
} export_link;

typedef struct {
    schedule *model;
    buffer tasks, links;
    size_t calendar_days; /* toward LIMIT_CALENDAR_DAYS */
} export_builder;

/* Returns false when memory runs out. Whatever happens, end with export_free(). */
bool export_start(export_builder *out, schedule_program program, arena *pool, errata_set *met);
void export_free(export_builder *out);

/* Each adds a blank one, or returns NULL when memory runs out. Adding another may move it, but a
 * task's details and record stay where they are. */
schedule_task *export_add_task(export_builder *out, schedule_project *project, uint32_t line);
export_link *export_add_link(export_builder *out, const task_record *successor, uint32_t line);

static inline schedule_task *export_task_of(const export_builder *out, const task_record *record)
{
    return &((schedule_task *)out->tasks.bytes)[record->index];
}

static inline size_t export_link_count(const export_builder *out)
{
    return out->links.length / sizeof(export_link);
}

static inline export_link *export_link_at(const export_builder *out, size_t index)
{
    return &((export_link *)out->links.bytes)[index];
}

/* Sets the start and the end of a task whose actual and forecast dates have been read. */
void export_date_task(schedule_task *task, schedule_dates planned);

/* Counts exceptions toward the limit. */
bool export_count_days(export_builder *out, size_t days, uint32_t line, fault *error);

/* Completes the model, and gives it and its tree to `result`. A note's offset is 0, the whole
 * file. */
bool export_finish(export_builder *out, read_options options, reading *result, fault *error);
