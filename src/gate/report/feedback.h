/* The report for the agent that wrote the document: what to fix, grouped by rule, and short enough
 * for a prompt however much is wrong. */
#pragma once

#include "gate/report/report.h"

extern const report_format feedback_report_format;
