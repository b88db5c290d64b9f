#include "hook/stop_cap.h"

#include "base/ascii.h"

/* 0 lifts the cap. Whatever is not a short plain number is taken to leave the usual one. */
static size_t read_cap(span text)
{
    enum { MOST_DIGITS = 9 };
    int64_t number = text.length && text.length <= MOST_DIGITS
                         ? ascii_fixed_number(text.bytes, (int)text.length, 10)
                         : -1;
    if (number < 0)
        return USUAL_STOP_CAP;
    return number ? (size_t)number : SIZE_MAX;
}

size_t stop_cap_from_variable(const char *text)
{
    return read_cap(span_of(text ? text : ""));
}

size_t stop_cap_from_settings(const value *settings)
{
    const value *cap = value_get(value_get(settings, SPAN("env")), SPAN(STOP_CAP_VARIABLE));
    return read_cap(value_is(cap, VALUE_TEXT) ? value_span(cap) : SPAN(""));
}
