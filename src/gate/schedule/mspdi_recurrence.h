/* The days on which an exception of an MS Project calendar falls. */
#pragma once

#include "gate/schedule/xml_fields.h"

typedef enum {
    RECUR_DAILY = 1,
    RECUR_YEARLY_BY_DAY,
    RECUR_YEARLY_BY_POSITION,
    RECUR_MONTHLY_BY_DAY,
    RECUR_MONTHLY_BY_POSITION,
    RECUR_WEEKLY,
    RECUR_EVERY_FEW_DAYS,
    RECUR_WEEKDAYS,
    RECUR_NEVER,
} recurrence_type;

/* The period and the pattern of an exception. The two days are day numbers, and the other members
 * hold the numbers that the file has. */
typedef struct {
    int64_t first_day, last_day;
    int64_t type, period;
    int64_t weekdays; /* bits, from Sunday */
    int64_t month, month_day, month_item, month_position;
} recurrence;

/* Reads the <TimePeriod> of `owner`, and its pattern if it has one. */
bool recurrence_read(const xml_element *owner, recurrence *rule, fault *error);

/* True if it takes in every day of its period. */
bool recurrence_is_unbroken(const recurrence *rule);

/* How many days have to be looked at, which is at least how many there are. */
size_t recurrence_cost(const recurrence *rule);

/* Adds an exception with `hours` for each day on which the rule falls. `week_start` counts from
 * Sunday. */
void recurrence_gather(const recurrence *rule, int64_t week_start, working_day hours,
                       buffer *exceptions);
