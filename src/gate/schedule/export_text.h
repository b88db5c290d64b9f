/* Dates and amounts as the exports of P6 and MS Project both write them. */
#pragma once

#include "gate/schedule/dates.h"

/* Parses a date such as 2027-3-1, with or without a time such as 8:00 or T08:00:00. Empty text is
 * an absent date. */
bool export_parse_date(span text, schedule_date *date);

/* Parses a number, with any sign and any fraction after `mark`, and multiplies it by `unit`. Empty
 * text gives SCHEDULE_BLANK. */
bool export_parse_amount(span text, char mark, int64_t unit, int64_t *amount);

/* Stands for a cost that is written but is no number. */
#define COST_UNREADABLE INT64_MAX

/* The same for a cost, which may have more digits, and whose `unit` is at most ten thousand. */
int64_t export_parse_cost(span text, char mark, int64_t unit);
