/* The formats of a report, by the names that --format takes. */
#pragma once

#include "gate/report/report.h"

/* The first is NULL after the last. */
const char *format_name_at(size_t index);
const report_format *format_at(size_t index);

/* Sets `index` to the place of `name` among `name_at`'s names. The error lists the choices. */
bool format_find(const char *(*name_at)(size_t index), const char *name, size_t *index,
                 fault *error);
