#include "gate/schema/string_formats.h"

#include "base/date.h"

enum { MINUTES_IN_DAY = 24 * 60 };

/* Whether the text fits `layout`, in which 9 stands for a digit and x for a hexadecimal one. */
static bool is_laid_out(span text, span layout)
{
    for (size_t i = 0; text.length == layout.length && i < text.length; i++) {
        char c = text.bytes[i];
        char wanted = layout.bytes[i];
        if (wanted == '9'   ? !ascii_is_digit(c)
            : wanted == 'x' ? ascii_hex_value(c) < 0
                            : c != wanted)
            return false;
    }
    return text.length == layout.length;
}

static int64_t two_digits(const char *at)
{
    return ascii_fixed_number(at, 2, 10);
}

/* RFC 3339 has a year 0, which date_exists() lacks. The calendar repeats every 400 years, so the
 * date is tested in a year from 400 to 799. */
static bool is_date(span text)
{
    return is_laid_out(text, SPAN("9999-99-99")) &&
           date_exists(400 + ascii_fixed_number(text.bytes, 4, 10) % 400,
                       two_digits(text.bytes + 5), two_digits(text.bytes + 8));
}

/* The minutes since midnight of a time written as HH:MM, or -1 if it is no such time. */
static int64_t read_minutes(const char *at)
{
    bool ok =
        is_laid_out((span){at, 5}, SPAN("99:99")) && two_digits(at) < 24 && two_digits(at + 3) < 60;
    return ok ? two_digits(at) * 60 + two_digits(at + 3) : -1;
}

static bool read_zone(span text, int64_t *minutes_east)
{
    *minutes_east = 0;
    if (text.length == 1)
        return ascii_lower(text.bytes[0]) == 'z';
    if (text.length != 6 || (text.bytes[0] != '+' && text.bytes[0] != '-'))
        return false;
    int64_t minutes = read_minutes(text.bytes + 1);
    *minutes_east = text.bytes[0] == '+' ? minutes : -minutes;
    return minutes >= 0;
}

static bool is_time(span text)
{
    if (text.length < 9 || !is_laid_out((span){text.bytes, 8}, SPAN("99:99:99")))
        return false;
    const char *end = text.bytes + text.length;
    const char *zone = text.bytes + 8;
    if (*zone == '.' && zone + 1 < end && ascii_is_digit(zone[1]))
        for (zone++; zone < end && ascii_is_digit(*zone);)
            zone++;
    int64_t minutes = read_minutes(text.bytes);
    int64_t seconds = two_digits(text.bytes + 6);
    int64_t minutes_east;
    if (minutes < 0 || !read_zone(span_between(zone, end), &minutes_east))
        return false;
    /* Second 60 is a leap second, which can only come in the last minute of a day in UTC. */
    return seconds < 60 || (seconds == 60 && (minutes - minutes_east + 1) % MINUTES_IN_DAY == 0);
}

static bool is_date_and_time(span text)
{
    return text.length > 11 && is_date((span){text.bytes, 10}) &&
           ascii_lower(text.bytes[10]) == 't' && is_time((span){text.bytes + 11, text.length - 11});
}

static bool is_uuid(span text)
{
    return is_laid_out(text, SPAN("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"));
}

const string_format *string_format_named(const value *name)
{
    static const string_format formats[] = {
        {"date", "a date such as 2027-03-31", is_date},
        {"time", "a time with seconds and a zone, such as 08:30:00Z", is_time},
        {"date-time", "a date and time with seconds and a zone, such as 2027-03-31T08:30:00Z",
         is_date_and_time},
        {"uuid", "a UUID", is_uuid},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (value_is_text(name, formats[i].name))
            return &formats[i];
    return NULL;
}
