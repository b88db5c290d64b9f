/* Dates as a workbook numbers them. Day 1 is 1 January 1900, or day 0 is 1 January 1904. Excel
 * believes in 29 February 1900, and so does this. */
#pragma once

#include "base/civil.h"
#include "gate/formula/grid.h"

enum { DAYS_FROM_1900_TO_1904 = 1462 };

/* From a day's number in base/civil.h. */
double serial_of_day(const grid *book, int64_t day_number);

/* A month or a day beyond its range runs on into the next. The year is from 1 to 9999. */
double serial_of_date(const grid *book, civil_date date);

/* Whether it is from 0 to the end of the year 9999. The rest take only such numbers. */
bool serial_is_date(const grid *book, double serial);
civil_date serial_date(const grid *book, double serial);

/* From 0 for Monday. */
int serial_weekday(const grid *book, double serial);

/* The time of day, to the nearest second. */
int64_t serial_seconds(double serial);
