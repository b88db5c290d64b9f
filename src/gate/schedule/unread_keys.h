/* Finds links, their lags and types, and days off, that a tree holds under keys which are not read.
 * To its author such a schedule has logic, and a pass would seem to say that the logic holds. */
#pragma once

#include "gate/schedule/task_index.h"
#include "model/auditor.h"

/* Reports each such key once, at its first use. `model` and `tasks` are of the audit's document,
 * and calendars are searched only if the model has them. Returns false when memory runs out. */
bool audit_unread_keys(audit *context, const schedule *model, const task_index *tasks,
                       bool allows_excuses);
