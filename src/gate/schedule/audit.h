/* The schedule auditor: every link names a task and is met, and no task is too long. */
#pragma once

#include "model/auditor.h"

extern const auditor_spec schedule_auditor;
