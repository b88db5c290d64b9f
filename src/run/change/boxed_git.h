/* The .git folder that a box finds at the top of its view. It is made for that box, and never read
 * by vetbox. */
#pragma once

#include "run/change/workspace.h"

/* What each such git starts from. */
typedef struct {
    const char *commit;
    const char *objects; /* the folder that it borrows them from */
    const char *index;
    bool has_history;
} git_template;

/* The folder in a boxed git at which the view shows the borrowed objects. */
#define BORROWED_OBJECTS "borrowed"

/* Fills `model`. The history holds every file that was ever committed. So where the box may not see
 * some file of the base, its git gets one made-up commit of the others, and no history. */
bool boxed_git_prepare(workspace *space, git_template *model, fault *error);

/* Writes one such git into `folder`. */
bool boxed_git_write(const workspace *space, const git_template *model, const char *folder,
                     fault *error);
