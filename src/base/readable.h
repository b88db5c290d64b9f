/* Numbers and dates as people write them. Nothing here asks the locale, so a message is the same
 * on every machine. */
#pragma once

#include "base/date.h"
#include "base/decimal.h"

/* A number with its thousands parted, and at least so many places after the mark: 1,204.50, or with
 * a decimal comma 1.204,50. No digit is dropped. */
shown readable_number(decimal number, size_t least_places, bool has_decimal_comma);

/* "Mar", for a month from 1 to 12. */
const char *readable_month(int64_t month);

/* "1 Mar 2027" for a midnight, and otherwise "1 Mar 2027 08:00", with seconds if there are any. A
 * time with a zone or with part of a second is shown as instant_show() does. */
shown readable_date(instant exact);

/* The same for a day or a time as civil.h counts them. */
shown readable_day(int64_t day_number);
shown readable_time(int64_t seconds);
