/* The built-in auditors. gate/policy/builtins.c registers them. */
#pragma once

#include "model/auditor.h"

extern const auditor_spec budget_auditor;
extern const auditor_spec safety_auditor;
