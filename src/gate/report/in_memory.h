/* The report of one document as text, for callers that are no terminal or file. */
#pragma once

#include "gate/report/report.h"

typedef struct {
    report shown; /* its sink takes the findings */
    output text;
    buffer complaints;
} memory_report;

/* A JSON report is one line. */
void memory_report_begin(memory_report *self, const report_format *format, const policy *rules,
                         const input *document);

/* The caller frees the result. */
buffer memory_report_end(memory_report *self, verdict result, finding_counts counts);
