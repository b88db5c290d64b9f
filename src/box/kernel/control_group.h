/* The limits on all of a box's processes together, through cgroup v2.
 *
 * The box gets a group beneath the caller's own, so whatever limits the caller has still hold. Only
 * the agent's processes join it. vetbox's own must go on when the agent has used everything up. */
#pragma once

#include "box/zones/sandbox.h"

/* The control group of one box. It starts as NO_CONTROL_GROUP, and stays so if the agent has no
 * such limits. */
typedef struct {
    path_text path;
    int folder;         /* locked for as long as the group is in use */
    int members;        /* the file through which a process joins */
    size_t known_kills; /* the count at the last control_group_take_kills() */
} control_group;

#define NO_CONTROL_GROUP ((control_group){.folder = -1, .members = -1})

/* Makes the group and sets its limits. Whatever this returns, the caller ends with
 * control_group_remove(). */
bool control_group_make(control_group *group, const agent_limits *limits, fault *error);

/* Moves the calling process into the group. Returns false with errno set. */
bool control_group_join(const control_group *group);

/* How many processes the limit on memory has ended since the last call. */
size_t control_group_take_kills(control_group *group);

/* Removes the group, whose processes must be dead. */
void control_group_remove(control_group *group);
