/* A policy's [refs.NAME] tables: the further documents that its rules see. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* Compiles the [refs] tables. Call it after every section that has expressions, since it notes
 * which references those read. */
bool references_compile(settings_reader *in, const value *root, policy *result);

/* Finds a reference by its name. Returns NULL if the policy declares none of that name. */
const policy_reference *policy_find_reference(const policy *rules, span name);
