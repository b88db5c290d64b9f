#include "gate/schedule/tree_writer.h"

#include "base/decimal.h"

void put_date(tree_writer *w, span key, schedule_date date)
{
    if (!date_is_given(date))
        return;
    civil_add_time(&w->out.spelling, date_seconds(date));
    builder_put(&w->out, key, builder_spelt(&w->out, VALUE_TEXT));
}

/* Four places keep every second of an hour. */
void put_ratio(tree_writer *w, span key, int64_t seconds, int64_t unit)
{
    if (seconds == SCHEDULE_BLANK)
        return;
    if (seconds >= 0 && seconds % unit == 0) {
        builder_put(&w->out, key, builder_count(&w->out, (size_t)(seconds / unit)));
        return;
    }
    decimal_coefficient scaled = (decimal_coefficient)seconds * 10000;
    decimal ratio = {(scaled + (seconds < 0 ? -unit : unit) / 2) / unit, -4};
    buffer_add_string(&w->out.spelling, decimal_show(decimal_trimmed(ratio)).text);
    builder_put(&w->out, key, builder_spelt(&w->out, VALUE_NUMBER));
}
