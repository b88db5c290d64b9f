/* What a verifying command showed, and the document in which the policy sees that. */
#pragma once

#include "run/change/gather.h"
#include "run/change/trial.h"

/* One command's run on the last change, and its one run on the base. */
typedef struct {
    const verify_settings *command;
    name_list scripts; /* see scripts.h */
    trial after, before;
} verification;

/* True if the command's own words name the variable for the report. */
bool verification_names_report(const verification *self);

/* Adds the document of the format `change` that the policy judges. `each` has a verification for
 * each command. With `for_agent`, the hidden tests are left out. */
void results_add_document(buffer *out, const workspace *space, const gathered_change *change,
                          const verification *each, bool for_agent);

/* Adds what the agent may hear of the command, if that did not go well. */
void results_add_feedback(buffer *out, const verification *self);
