/* Times of day, as they are written in calendars and after dates. */
#pragma once

#include "base/span.h"

typedef enum {
    TIME_MALFORMED,
    TIME_USUAL,       /* 8:00 or 17:00:00 */
    TIME_DOTTED,      /* 08.00 */
    TIME_TWELVE_HOUR, /* 5:00 PM, 5pm or 5.00 p.m. */
} time_form;

typedef struct {
    int32_t seconds; /* after midnight; the caller decides what 24:00 and later mean */
    time_form form;
} time_of_day;

time_of_day time_of_day_parse(span text);
