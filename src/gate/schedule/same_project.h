/* Whether two documents are one project at one time, so that comparing them would show nothing. */
#pragma once

#include "model/reading.h"

/* Sets `*shared` to a project of `document` that `other` holds too, or to NULL. It is the object
 * with that project's `project` and `data_date`. Returns false when memory runs out.
 *
 * Two projects are the same if their name, data date and tasks are, so a revision at the same data
 * date is another project. Where `other` has several projects, the tasks are not looked at. Only an
 * export may lack a data date, since nothing else shows that a document is a schedule. */
bool schedule_find_same_project(const reading *document, const reading *other,
                                const value **shared);

/* Gives `document` the note INPUT-105 if `baseline` is such a project. Call it before the baseline
 * is merged. Returns false when memory runs out. */
bool schedule_note_same_project(reading *document, const reading *baseline, arena *pool,
                                errata_set *met);
