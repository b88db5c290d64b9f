/* A schedule as a page shows it: each task's dates beside those of its baseline, the longest path,
 * and the finish of each project. Times are seconds since the start of 0001-01-01. */
#pragma once

#include "gate/report/html_values.h"
#include "model/finding.h"
#include "model/id.h"

/* The time that a bar covers, and its first and last day as they are written. */
typedef struct {
    int64_t from, to;
    int64_t first_day, last_day; /* NO_DAY if there are no dates */
} time_range;

typedef struct {
    const value *row;  /* as findings know it */
    const value *task; /* the same, with its baseline and with a sheet's words settled */
    time_range dates, baseline;
    size_t project;
    bool is_milestone, is_deleted, is_on_path;
    bool is_work; /* it is no summary or level of effort, and is not inactive */
} timeline_task;

/* A project and its key days, each of which may be NO_DAY. */
typedef struct {
    span name;
    int64_t finish, baseline_finish, data_date;
} timeline_project;

typedef enum { PATH_NONE, PATH_RECOMPUTED, PATH_OF_DRAFT, PATH_BY_DATES } path_origin;

typedef struct {
    timeline_task *tasks; /* the document's in their order, and then those that it has deleted */
    size_t count, own_count;
    timeline_project *projects;
    size_t project_count;
    path_origin path;
    id_index by_id;
    buffer work;
} timeline;

/* Reads the timeline of a document, which is empty if that has no tasks. Returns false when memory
 * runs out. End with timeline_free(), and then free `pool`. */
bool timeline_read(timeline *self, const judged_document *judged, arena *pool);
void timeline_free(timeline *self);

/* Sets `is_on_path` in a timeline that has tasks. Returns false when memory runs out. */
bool timeline_mark_longest_path(timeline *self, const judged_document *judged, arena *pool);

static inline bool project_has_slip(const timeline_project *project)
{
    return project->finish != NO_DAY && project->baseline_finish != NO_DAY;
}

/* How many days after its baseline the project finishes, or 0 if either day is not known. */
static inline int64_t project_slip(const timeline_project *project)
{
    return project_has_slip(project) ? project->finish - project->baseline_finish : 0;
}

static inline bool range_is_set(time_range range)
{
    return range.last_day != NO_DAY;
}

/* The task that a link comes from, or NULL unless that has dates. */
timeline_task *timeline_predecessor(const timeline *self, const value *link);

/* The times that a link's type joins: that of its predecessor, and that of its own task. */
int64_t link_time_from(const value *link, const timeline_task *predecessor);
int64_t link_time_to(const value *link, const timeline_task *successor);

static inline bool timeline_task_is_complete(const timeline_task *own)
{
    return value_is_text(value_get(own->task, SPAN("status")), "complete");
}
