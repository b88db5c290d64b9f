/* The formats of a report, and the names that --format takes for them. */
#pragma once

#include "gate/report/report.h"

/* Each of these writes one whole, however many documents it covers, and is complete only after
 * report_finish(). The other formats are in report.h and feedback.h. */
extern const report_format sarif_report_format;
extern const report_format junit_report_format;
extern const report_format github_report_format;
extern const report_format html_report_format;
extern const report_format csv_report_format;
extern const report_format portfolio_report_format;

/* The table of all formats. format_name_at() returns NULL for the index after the last. */
const char *format_name_at(size_t index);
const report_format *format_at(size_t index);

/* Whether `text` starts as the report on a folder does, in a format whose usual extension is that
 * of a document: JSON, XML or CSV. */
bool format_could_start(span text);
