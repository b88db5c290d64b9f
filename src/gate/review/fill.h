/* What `vetbox schedule --fill` does, for the command, the library and the MCP server. */
#pragma once

#include "gate/validate/loaded_policy.h"

#define FILL_POLICY BUNDLED_PREFIX "schedule_draft"

/* A draft with its dates filled in. It starts zeroed, and whatever happens ends with
 * filled_draft_free(). */
typedef struct {
    buffer text;           /* the draft with its dates, as JSON */
    buffer feedback;       /* on what is still wrong with it; empty if it passes */
    const input *at_fault; /* after a failure: the input that the error is about */
} filled_draft;

/* Works out the dates of `draft`, and judges the result by `contract`. A key that the contract does
 * not know may be a misspelt lag or holiday, so that is a failure: the dates could be wrong.
 * `feedback` then says more. */
bool fill_draft(filled_draft *self, const loaded_policy *contract, const input *draft,
                fault *error);

void filled_draft_free(filled_draft *self);
