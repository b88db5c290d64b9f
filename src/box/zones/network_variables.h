/* The variables and files that lead a box's programs to its doors, and to the caller's
 * certificates.
 */
#pragma once

#include "box/zones/doors.h"
#include "box/zones/made_up.h"
#include "box/zones/plan.h"

/* True if the box sets this variable whatever the caller's says, so that `env` cannot pass it. */
bool network_owns_variable(const agent_settings *agent, const char *name);

/* Adds those variables and files. `variables` already holds the ones that are passed on, and the
 * doors must have their ports. Returns false when memory runs out. */
bool network_add_variables(const plan *reach, const door_list *doors, made_up_files *files,
                           name_list *variables);
