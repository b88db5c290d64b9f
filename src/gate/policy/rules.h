/* A policy's [[rule]] tables. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* Compiles the [[rule]] tables under `root`. */
bool rules_compile(settings_reader *in, const value *root, const registry *known, policy *result);
