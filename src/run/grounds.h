/* An output's grounds: the baseline and the references that it is judged against. */
#pragma once

#include "box/zones/sandbox.h"
#include "gate/validate/validate.h"

/* Starts zeroed, and must not move once `work` points into it. End with grounds_free(). */
typedef struct {
    input baseline; /* it has no path if there is none */
    reference_set references;
} grounds;

/* Reads the grounds that the output declares, but for any that `self` has already. A release that
 * has not been made yet counts as not given. Any other file that cannot be read is kept as
 * unreadable. */
bool grounds_read(grounds *self, const gated_output *spec, fault *error);

/* Makes `work` point to them. */
void grounds_apply(const grounds *self, submission *work);

/* Fails if no document could be judged on these grounds, so that no agent works in vain. */
bool grounds_check(const grounds *self, const loaded_policy *loaded, fault *error);

void grounds_free(grounds *self);
