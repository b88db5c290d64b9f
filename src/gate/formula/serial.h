/* Dates as a workbook numbers them. Day 1 is 1 January 1900, or day 0 is 1 January 1904. Excel
 * believes in 29 February 1900, and so does this. */
#pragma once

#include "base/civil.h"
#include "gate/formula/grid.h"

enum { DAYS_FROM_1900_TO_1904 = 1462 };

/* The serial number of a day that is numbered as in base/civil.h. */
double serial_of_day(const grid *book, int64_t day_number);

/* The serial number of a date, in which a month or a day beyond its range runs on into the next. It
 * is negative for a date before the workbook's first, or far past the year 9999. */
double serial_of_date(const grid *book, civil_date date);

/* Whether a number is from 0 to the end of the year 9999. The functions below take only those. */
bool serial_is_date(const grid *book, double serial);
civil_date serial_date(const grid *book, double serial);

/* The day of the week, from 0 for Monday. */
int serial_weekday(const grid *book, double serial);

/* The time of day, to the nearest second. */
int64_t serial_seconds(double serial);
