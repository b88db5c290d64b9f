/* Comparing the agent's copy with the base. It goes by names and stamps, and reads no file. */
#pragma once

#include "run/change/workspace.h"

/* Starts zeroed, and ends with scan_free(). All paths are from the top. */
typedef struct {
    arena pool;
    name_list edited;  /* files of the base that were written, though perhaps with the same bytes */
    name_list missing; /* files of the base that are gone */
    name_list new;     /* all others, whether or not the base's rules ignore them */
    name_list strays;  /* the topmost files and folders that the base lacks */
} copy_scan;

/* Fills `found`, and fails if part of the copy cannot be listed. No process of the agent may be
 * alive. */
bool scan_copy(const workspace *space, copy_scan *found, fault *error);

void scan_free(copy_scan *found);
