#include "gate/schedule/tree_figures.h"

#include "base/civil.h"
#include "base/decimal.h"
#include "gate/schedule/dates.h"

value instant_value(tree_builder *out, int64_t seconds)
{
    if (seconds == SCHEDULE_BLANK)
        return builder_null(out);
    civil_add_time(&out->spelling, seconds);
    return builder_spelt(out, VALUE_TEXT);
}

static decimal length_in_units(int64_t seconds, int64_t unit)
{
    decimal_coefficient scaled = (decimal_coefficient)seconds * 10000;
    return decimal_trimmed((decimal){(scaled + (seconds < 0 ? -unit : unit) / 2) / unit, -4});
}

void length_add_in_units(buffer *out, int64_t seconds, int64_t unit)
{
    if (seconds >= 0 && seconds % unit == 0)
        buffer_add_count(out, (size_t)(seconds / unit));
    else
        buffer_add_string(out, decimal_show(length_in_units(seconds, unit)).text);
}

value length_value(tree_builder *out, int64_t seconds, int64_t unit)
{
    if (seconds == SCHEDULE_BLANK)
        return builder_null(out);
    if (seconds >= 0 && seconds % unit == 0)
        return builder_count(out, (size_t)(seconds / unit));
    length_add_in_units(&out->spelling, seconds, unit);
    return builder_spelt(out, VALUE_NUMBER);
}

void tree_put_date(tree_builder *out, span key, schedule_date date)
{
    if (date_is_given(date))
        builder_put(out, key, instant_value(out, date_seconds(date)));
}

void tree_put_ratio(tree_builder *out, span key, int64_t amount, int64_t unit)
{
    if (amount != SCHEDULE_BLANK)
        builder_put(out, key, length_value(out, amount, unit));
}

void shift_add_text(buffer *out, shift own)
{
    buffer_printf(out, "%02d:%02d-%02d:%02d", own.from / 60, own.from % 60, own.to / 60,
                  own.to % 60);
}

value hours_value(tree_builder *out, working_day day)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; i < day.count; i++) {
        shift_add_text(&out->spelling, day.shifts[i]);
        builder_add(out, builder_spelt(out, VALUE_TEXT));
    }
    return builder_close_list(out, mark);
}
