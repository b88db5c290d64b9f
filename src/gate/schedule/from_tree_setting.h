/* The setting of a schedule in a tree: the calendars and the projects that its tasks name. */
#pragma once

#include "gate/schedule/schedule.h"
#include "model/id.h"

typedef struct {
    id_index calendars, projects;
    schedule_project *whole;             /* what the root says, for a task in no listed project */
    schedule_calendar *unknown_calendar; /* stands for any that is named but not listed */
} tree_setting;

/* Reads the calendars and projects of `root`, and adds them and their flaws to `model`. Returns
 * false when memory runs out. */
bool tree_setting_read(tree_setting *setting, schedule *model, const value *root, buffer *work);

/* Reads one calendar by itself, and adds it and its flaws to `model`. A list stands for the
 * exceptions to a week of whole days from Monday to Friday. Returns NULL when memory runs out. */
schedule_calendar *tree_calendar_read(schedule *model, const value *node);

/* Returns the listed project called `name`, which may be any value or NULL, or else `whole`. */
schedule_project *tree_setting_project(const tree_setting *setting, const value *name);

/* Whether `name` is missing from the list of projects. With no list, a name is only a label. */
bool tree_setting_lacks_project(const tree_setting *setting, const value *name);

/* Returns the calendar with this `id`, or `unknown_calendar` if none has it, or `otherwise` if `id`
 * is NULL or null. */
schedule_calendar *tree_setting_calendar(const tree_setting *setting, const value *id,
                                         schedule_calendar *otherwise);
