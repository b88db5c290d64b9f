/* A policy's auditors: choosing them by its domain, and compiling its [auditor] table. */
#pragma once

#include "gate/policy/policy.h"
#include "model/settings.h"

/* Picks the auditors of the policy's domain and of the others, and gives them the [auditor] table
 * under `root`. */
bool auditors_compile(settings_reader *in, const value *root, const registry *known,
                      const name_list *other_domains, policy *result);
