/* A schedule's instants and lengths as values of a tree. What is not given becomes null. */
#pragma once

#include "formats/builder.h"
#include "gate/schedule/calendar.h"
#include "gate/schedule/dates.h"

value instant_value(tree_builder *out, int64_t seconds);

/* These give a length in `unit`s, to four decimal places, which is enough to keep every second of
 * an hour. */
value length_value(tree_builder *out, int64_t seconds, int64_t unit);
void length_add_in_units(buffer *out, int64_t seconds, int64_t unit);

/* hours_value() makes a list of a day's shifts, and shift_add_text() spells one, as in
 * 08:00-12:00. */
value hours_value(tree_builder *out, working_day day);
void shift_add_text(buffer *out, shift own);

static inline void tree_put_text(tree_builder *out, span key, span text)
{
    builder_put(out, key, builder_text(out, text));
}

/* These two put no member at all for what is not given. The second puts `amount` / `unit`. */
void tree_put_date(tree_builder *out, span key, schedule_date date);
void tree_put_ratio(tree_builder *out, span key, int64_t amount, int64_t unit);
