/* Typed values from the members of a tree, and what is said of those that cannot be taken. */
#pragma once

#include "base/pieces.h"
#include "gate/schedule/schedule.h"

/* Reads a date. NULL and null give an absent one, and anything else that is no date a malformed
 * one. */
static inline schedule_date tree_date(const value *written)
{
    if (value_is_absent_or_null(written))
        return (schedule_date){0};
    return date_from_moment(written->kind == VALUE_TEXT ? moment_parse(value_span(written))
                                                        : (moment){0});
}

static inline bool tree_flag(const value *node, span key)
{
    return value_is(value_get(node, key), VALUE_TRUE);
}

/* Whether a value is text with nothing to see. Most ids start with a letter, which settles it
 * quickly. */
static inline bool tree_is_blank(const value *text)
{
    return value_is(text, VALUE_TEXT) && !ascii_is_letter(span_first(value_span(text))) &&
           text_is_blank(value_span(text));
}

/* Whether it is the number 0, in any spelling. */
bool tree_is_zero(const value *number);

/* A number of `unit`s in whole seconds. Anything else, or a number beyond SCHEDULE_LONGEST, gives
 * SCHEDULE_BLANK. */
int64_t tree_seconds(const value *number, int64_t unit);

static inline schedule_flaw flaw_of(const char *name, const value *found, const char *expected)
{
    return (schedule_flaw){.name = name, .found = found, .expected = expected};
}

/* The flaws that more than one importer finds, so that their words are the same. */
schedule_flaw flaw_of_date(const char *key, const value *found);
schedule_flaw flaw_of_lag(const value *found);
schedule_flaw flaw_of_day_length(const value *found);
schedule_flaw flaw_of_entry_id(const char *key, const value *found);

/* Text, or a number as it is written. Anything else, and NULL, gives empty text. */
static inline span tree_text(const value *node)
{
    return value_is(node, VALUE_TEXT) || value_is(node, VALUE_NUMBER) ? value_span(node) : SPAN("");
}
