/* The formats of a report, by the names that --format takes. */
#pragma once

#include "gate/report/report.h"

/* The first is NULL after the last. */
const char *format_name_at(size_t index);
const report_format *format_at(size_t index);

/* Whether `text` starts as the report on a folder does, in a format whose usual extension is that
 * of a document: JSON, XML or CSV. */
bool format_could_start(span text);
