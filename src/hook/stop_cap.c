#include "hook/stop_cap.h"

#include "base/pieces.h"

/* 0 lifts the cap. Whatever is not a short plain number is taken to leave the usual one. */
static size_t read_cap(span text)
{
    int64_t number;
    if (!span_take_number(&text, &number) || text.length)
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
