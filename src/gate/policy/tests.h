/* A policy's [[test]] tables. gate/validate/policy_test.h runs them. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* Compiles the [[test]] tables under `root`. */
bool tests_compile(settings_reader *in, const value *root, policy *result);
