/* The report of one document as text, for callers that are no terminal or file. */
#pragma once

#include "gate/report/report.h"

typedef struct {
    report shown; /* its sink takes the findings */
    output text;
    buffer complaints;
} memory_report;

/* Starts the report. In JSON it will be one line. In text, what the command would say on standard
 * error comes last. */
void memory_report_begin(memory_report *self, const report_format *format, const policy *rules,
                         const input *document);

/* Ends the report and returns its text, which the caller frees. */
buffer memory_report_end(memory_report *self, const run_summary *summary);
