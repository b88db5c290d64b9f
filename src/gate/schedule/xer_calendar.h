/* CALENDAR.clndr_data, in which P6 keeps a calendar's working hours. */
#pragma once

#include "gate/schedule/schedule.h"

typedef enum {
    XER_HOURS_OUT_OF_MEMORY,
    XER_HOURS_MALFORMED,
    XER_HOURS_NO_WEEK, /* there may still be exceptions */
    XER_HOURS_READ,
} xer_hours_result;

/* Sets the week, which lives in the pool of `model`, and adds to `exceptions` as calendar_gather()
 * does. */
xer_hours_result xer_read_working_hours(span data, const schedule *model, calendar *hours,
                                        buffer *exceptions);
