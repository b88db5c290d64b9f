/* Finds links, and lags and types of links, that a tree holds under keys which are not read. To its
 * author such a schedule has logic, and a pass would seem to say that the logic holds. */
#pragma once

#include "gate/schedule/task_index.h"
#include "model/auditor.h"

/* Reports each such key once, at its first use. `tasks` holds those of the audit's document.
 * Returns false when memory runs out. */
bool audit_unread_keys(audit *context, const task_index *tasks, bool allows_excuses);
