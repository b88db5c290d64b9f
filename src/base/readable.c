#include "base/readable.h"

#include "base/civil.h"
#include "base/pieces.h"

#include <stdio.h>

shown readable_number(decimal number, size_t least_places, bool has_decimal_comma)
{
    shown plain = decimal_show(number);
    if (strchr(plain.text, 'e'))
        return plain;
    shown result;
    char *at = result.text;
    span rest = span_of(plain.text);
    if (span_take(&rest, "-"))
        *at++ = '-';
    span whole = span_take_until(&rest, '.');
    for (size_t i = 0; i < whole.length; i++) {
        if (i && (whole.length - i) % 3 == 0)
            *at++ = has_decimal_comma ? '.' : ',';
        *at++ = whole.bytes[i];
    }
    if (rest.length || least_places)
        *at++ = has_decimal_comma ? ',' : '.';
    for (size_t i = 0; i < rest.length || i < least_places; i++)
        *at++ = (char)(i < rest.length ? rest.bytes[i] : '0');
    *at = '\0';
    return result;
}

const char *readable_month(int64_t month)
{
    static const char names[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                    "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    return names[month - 1];
}

shown readable_date(instant exact)
{
    moment when = exact.when;
    if (when.has_zone || exact.nanoseconds || when.microseconds % MOMENT_SECOND)
        return instant_show(exact);
    civil_date day = civil_date_of(when.microseconds / MOMENT_DAY);
    int seconds = (int)(when.microseconds % MOMENT_DAY / MOMENT_SECOND);
    char time[40] = "";
    if (seconds)
        snprintf(time, sizeof time, " %02d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    if (seconds % 60 == 0)
        time[sizeof " 08:00" - 1] = '\0';
    shown result;
    snprintf(result.text, sizeof result.text, "%d %s %d%s", (int)day.day, readable_month(day.month),
             (int)day.year, time);
    return result;
}

shown readable_time(int64_t seconds)
{
    moment when = {.microseconds = seconds * MOMENT_SECOND, .is_valid = true};
    return readable_date((instant){.when = when});
}

shown readable_day(int64_t day_number)
{
    return readable_time(day_number * SECONDS_PER_DAY);
}
