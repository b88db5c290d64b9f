#include "gate/schedule/time_of_day.h"

#include "base/macros.h"
#include "base/pieces.h"

/* Takes `mark` and two digits. One digit after a point would be a fraction of an hour. */
static bool take_sixtieths(span *text, char mark, int64_t *count)
{
    if (text->length < 3 || text->bytes[0] != mark)
        return false;
    int64_t number = ascii_fixed_number(text->bytes + 1, 2, 10);
    if (number < 0 || number > 59)
        return false;
    *count = number;
    *text = span_after(*text, 3);
    return true;
}

/* Skips the space before AM or PM, which some systems write as a no-break space. A calendar of an
 * XER file is not decoded, so that may be the single byte of a Windows code page. */
static void skip_space(span *text)
{
    static const char *const spaces[] = {" ", "\xc2\xa0", "\xe2\x80\xaf", "\xa0"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        span_take(text, spaces[i]);
}

/* Returns 'a' for any spelling of AM, 'p' for one of PM, and otherwise NUL. */
static char half_of_day(span text)
{
    skip_space(&text);
    char half = ascii_lower(span_first(text));
    if (half != 'a' && half != 'p')
        return '\0';
    text = span_after(text, 1);
    span_take(&text, ".");
    skip_space(&text);
    bool is_whole =
        span_equals_ignoring_case(text, SPAN("m")) || span_equals_ignoring_case(text, SPAN("m."));
    return (char)(is_whole ? half : '\0');
}

time_of_day time_of_day_parse(span text)
{
    span digits = span_take_while(&text, ascii_is_digit);
    if (digits.length < 1 || digits.length > 2)
        return (time_of_day){0};
    int64_t hour = ascii_fixed_number(digits.bytes, (int)digits.length, 10);
    int64_t minute = 0;
    int64_t second = 0;
    char mark = span_first(text) == '.' ? '.' : ':';
    bool has_minutes = take_sixtieths(&text, mark, &minute);
    if (has_minutes)
        take_sixtieths(&text, mark, &second);
    time_form form = mark == '.' ? TIME_DOTTED : TIME_USUAL;
    if (text.length || !has_minutes) {
        char half = half_of_day(text);
        if (!half || hour > 12)
            return (time_of_day){0};
        hour = hour % 12 + (half == 'p' ? 12 : 0);
        form = TIME_TWELVE_HOUR;
    }
    return (time_of_day){(int32_t)(hour * 3600 + minute * 60 + second), form};
}
