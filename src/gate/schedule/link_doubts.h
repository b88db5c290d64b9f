/* Reasons not to trust a link that seems to hold.
 *
 * A document supplies its own calendars, actual dates and leads, and each can make a broken link
 * look sound. So a link in which the link rule finds no fault is looked at once more. */
#pragma once

#include "gate/schedule/link_gap.h"
#include "gate/schedule/unjudged.h"

/* Returns the first reason to doubt a typed link, or NO_DOUBT. `link` has the dates that the link
 * rule took. `a` may be absent where the successor has an actual date. */
unjudged_cause typed_link_doubt(const schedule *model, const dated_link *link, link_gap gap);

/* The same for a plain link. The tasks need their details only if one of them has actual dates.
 * Without `demands_dates`, a schedule may be undated, and other rules answer for its ids and for
 * the order of its dates. */
unjudged_cause plain_link_doubt(const schedule_task *from, const schedule_task *to,
                                bool demands_dates);
