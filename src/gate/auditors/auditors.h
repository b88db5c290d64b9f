/* The built-in auditors of budgets and of safety registers, one file for each. Start with
 * model/auditor.h, which says what an auditor is. That of schedules is in gate/schedule, and
 * gate/policy/builtins.c registers them all. */
#pragma once

#include "model/auditor.h"

extern const auditor_spec budget_auditor;
extern const auditor_spec safety_auditor;
