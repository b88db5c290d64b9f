/* Making the change out of the files in the agent's copy.
 *
 * Git never looks into that copy. What was edited or added is copied to a staging folder, and git
 * reads it there, with the base's ignore rules and attributes in force and none of the agent's. */
#pragma once

#include "run/change/scan.h"

/* Starts zeroed, must not move, and ends with gathered_free(). */
typedef struct {
    copy_scan scan;
    git_setting git; /* the private one, with the changed tree in its index */
    const char *tree;
    name_list paths; /* that differ from the base */
    buffer diff;
} gathered_change;

/* Makes the change's tree and its diff, and keeps the diff for `vetbox diff`. If this fails, the
 * cause is most likely the agent's to repair: it changed nothing, too much, or what it may not. */
bool gather_change(workspace *space, gathered_change *change, fault *error);

/* Removes from the copy what the base lacks, such as builds, which would take room until the next
 * run. */
void gathered_discard_strays(const workspace *space, const gathered_change *change);

void gathered_free(gathered_change *change);
