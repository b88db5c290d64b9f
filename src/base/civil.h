/* Days and seconds as years, months and days. Day 0 is Monday 0001-01-01, as for a moment. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

enum {
    SECONDS_PER_DAY = 86400,
    LAST_DAY = 3652058, /* 9999-12-31 */
    /* 1899-12-30, from which spreadsheets and P6 count their days. */
    SERIAL_EPOCH_DAY = 693593,
};

typedef struct {
    int64_t year, month, day;
} civil_date;

int64_t civil_day_number(civil_date date);
civil_date civil_date_of(int64_t day_number);

/* Add a day as 2027-03-01, and a count of seconds since day 0 as 2027-03-01T08:00:00. */
void civil_add_date(buffer *out, int64_t day_number);
void civil_add_time(buffer *out, int64_t seconds);
