/* The formats of a report, by the names that --format takes. */
#pragma once

#include "gate/report/report.h"

/* The first is NULL after the last. */
const char *format_name_at(size_t index);
const report_format *format_at(size_t index);
