/* A schedule as it is tracked against its baseline. docs/reference/schedules.md says what rules see
 * of it.
 *
 * The document alone cannot show a task that was deleted, and its own baseline dates are its
 * author's word. So this tree holds every task of the baseline, and prefers a baseline that was
 * given, whatever sort of file the document is. */
#pragma once

#include "model/reading.h"

/* Makes the tracked tree. `baseline` may be NULL. The result lives in `pool` and points into both
 * readings, but all its offsets are the document's. A document with no list of tasks is its own
 * result. */
bool schedule_track(const reading *document, const reading *baseline, arena *pool, value *tracked,
                    fault *error);
