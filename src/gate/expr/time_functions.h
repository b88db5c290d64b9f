/* The functions of dates and durations. This header lets functions that are defined in the layers
 * above read their dates in the same way. */
#pragma once

#include "gate/expr/datum.h"

/* Each reads `given[which]`, an argument of the call `node`. The first does so as timestamp()
 * does, and the second as date() does, giving the number of the day. */
bool argument_to_date(expr_run *run, const expr *node, size_t which, const datum *given,
                      instant *date);
bool argument_to_day(expr_run *run, const expr *node, size_t which, const datum *given,
                     int64_t *day);

/* The `check_text` of a function whose last argument is a date. */
bool check_date_text(expr *node, span text, expr_compiler *compiler);
