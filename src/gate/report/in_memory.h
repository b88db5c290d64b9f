/* The report of one document as text, for callers that are no terminal or file. */
#pragma once

#include "gate/report/report.h"

typedef struct {
    report shown; /* its sink takes the findings */
    output text;
    buffer complaints;
} memory_report;

/* A JSON report is one line. In text, what the command would say on standard error comes last. */
void memory_report_begin(memory_report *self, const report_format *format, const policy *rules,
                         const input *document);

/* The caller frees the result. */
buffer memory_report_end(memory_report *self, const run_summary *summary);
