#include "gate/formula/conversion.h"

#include "base/date.h"
#include "base/pieces.h"
#include "gate/formula/digits.h"
#include "gate/formula/serial.h"

#include <math.h>

enum { LONGEST_FIGURE = 64, STEPS_PER_PRINTED = 16 };

span month_name(int64_t month)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return span_of(names[month - 1]);
}

/* The month, from 1, of which `word` is the name or the first three letters. It is 0 for any
 * other. */
static int64_t month_of(span word)
{
    for (int64_t month = 1; month <= 12; month++)
        if (span_equals_ignoring_case(word, month_name(month)) ||
            span_equals_ignoring_case(word, (span){month_name(month).bytes, 3}))
            return month;
    return 0;
}

bool text_may_be_number(span text)
{
    bool has_digit = false;
    if (text.length > LONGEST_FIGURE)
        return false;
    while (text.length) {
        span word = span_take_while(&text, ascii_is_letter);
        bool is_part = has_digit && span_is_among_ignoring_case(word, "e am pm a p");
        if (word.length && !is_part && !month_of(word))
            return false;
        has_digit |= ascii_is_digit(span_first(text));
        text = span_after(text, word.length == 0);
    }
    return has_digit;
}

/* Replaces `text` with a copy in `room` that has no commas. Returns false unless each has a digit
 * before it and at least three after, and none follows the point. */
static bool drop_commas(span *text, char room[static LONGEST_FIGURE])
{
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        span rest = span_after(*text, i + 1);
        if (text->bytes[i] != ',')
            room[length++] = text->bytes[i];
        else if (length == 0 || !ascii_is_digit(room[length - 1]) || memchr(room, '.', length) ||
                 span_take_while(&rest, ascii_is_digit).length < 3)
            return false;
    }
    *text = (span){room, length};
    return true;
}

bool text_read_figure(span text, double *number)
{
    char room[LONGEST_FIGURE];
    text = span_trimmed(text);
    if (text.length > LONGEST_FIGURE || !drop_commas(&text, room))
        return false;
    bool has_brackets = span_take(&text, "(");
    bool has_currency = span_take(&text, "$");
    bool is_negative = !span_take(&text, "+") && span_take(&text, "-");
    has_currency = has_currency || span_take(&text, "$");
    span_take_while(&text, ascii_is_plain_space);
    if (!digits_take_number(&text, number) || (has_brackets && is_negative))
        return false;
    span_take_while(&text, ascii_is_plain_space);
    if (!has_currency && span_take(&text, "%"))
        *number /= 100;
    *number = is_negative || has_brackets ? -*number : *number;
    return span_is(text, has_brackets ? ")" : "");
}

static bool is_between_parts(char c)
{
    return c == ' ' || c == '-' || c == '/' || c == ',';
}

/* A day, a month or a year, before it is known which. */
typedef struct {
    int64_t number;
    size_t digits; /* 0 for the name of a month */
} date_part;

static bool take_part(span *text, date_part *part)
{
    size_t before = text->length;
    if (!ascii_is_digit(span_first(*text))) {
        *part = (date_part){month_of(span_take_while(text, ascii_is_letter)), 0};
        return part->number > 0;
    }
    bool ok = span_take_number(text, &part->number);
    part->digits = before - text->length;
    return ok;
}

/* Takes a date from the front of `text`, but only if its order of day and month is beyond doubt. */
static bool take_date(span *text, civil_date *date)
{
    date_part parts[3];
    for (size_t i = 0; i < 3; i++)
        if ((i && !span_take_while(text, is_between_parts).length) || !take_part(text, &parts[i]))
            return false;
    int64_t first = parts[0].number;
    int64_t second = parts[1].number;
    int64_t year = parts[2].number + (parts[2].digits != 2   ? 0
                                      : parts[2].number < 30 ? 2000
                                                             : 1900);
    if (parts[0].digits == 4)
        *date = (civil_date){first, second, parts[2].number};
    else if (parts[1].digits && (!parts[0].digits || second > 12 || first == second))
        *date = (civil_date){year, first, second};
    else if (!parts[1].digits || first > 12)
        *date = (civil_date){year, second, first};
    else
        return false;
    return date->year >= 1900 && date->year <= 9999 &&
           date_exists(date->year, date->month, date->day);
}

static bool read_time(span text, double *days)
{
    int64_t hour;
    int64_t minute;
    double second = 0;
    if (!span_take_number(&text, &hour) || !span_take(&text, ":") ||
        !span_take_number(&text, &minute) ||
        (span_take(&text, ":") && !digits_take_number(&text, &second)))
        return false;
    text = span_trimmed(text);
    if (text.length && (hour > 12 || !span_is_among_ignoring_case(text, "am pm")))
        return false;
    if (text.length)
        hour = hour % 12 + (ascii_lower(text.bytes[0]) == 'p' ? 12 : 0);
    *days = ((double)(hour * 3600 + minute * 60) + second) / (double)SECONDS_PER_DAY;
    return hour < 10000 && minute < 60 && second < 60;
}

/* Reads a time, a date, or a date and a time, as a serial number. */
static bool read_moment(const grid *book, span text, double *serial)
{
    civil_date date;
    double time = 0;
    if (read_time(text, serial))
        return true;
    if (!take_date(&text, &date) || (text.length && !read_time(span_trimmed(text), &time)))
        return false;
    *serial = serial_of_date(book, date) + time;
    return *serial >= 0;
}

/* Whether the text has more than four runs of digits before any colon. Such a code, as in
 * 1.2.3.4.5, is taken for no number or date in any region. */
static bool has_many_parts(span text)
{
    size_t parts = 0;
    for (; text.length && span_first(text) != ':'; text = span_after(text, text.length > 0))
        parts += span_take_while(&text, ascii_is_digit).length > 0;
    return parts > 4;
}

bool text_read_number(const evaluation *run, span text, double *number)
{
    return text_read_figure(text, number) || read_moment(run->book, span_trimmed(text), number);
}

static operand number_of_text(evaluation *run, span text)
{
    double number;
    if (!text_may_be_number(span_trimmed(text)) || has_many_parts(text))
        return ERROR_VALUE;
    if (!text_read_number(run, text, &number))
        return evaluation_halt(run, DOUBT_UNSURE, SPAN("reading text as a date or a number"));
    span rest = text;
    span_take_while(&rest, ascii_is_digit);
    run->now.may_differ |= rest.length > 0;
    return operand_of_number(number);
}

operand convert_to_number(evaluation *run, operand single)
{
    if (single.kind == OPERAND_TEXT)
        return number_of_text(run, operand_text(single));
    if (operand_is_error(single))
        return single;
    return (operand){.number = single.kind == OPERAND_BLANK ? 0 : single.number,
                     .kind = OPERAND_NUMBER};
}

/* Other regions write a decimal comma and have their own words for TRUE and FALSE, so a stored
 * result may rightly differ from this one. */
void convert_add_text(evaluation *run, operand single)
{
    run->now.may_differ |= single.kind == OPERAND_FLAG ||
                           (single.kind == OPERAND_NUMBER &&
                            (single.number != floor(single.number) || fabs(single.number) >= 1e15));
    run->steps += single.kind == OPERAND_NUMBER ? STEPS_PER_PRINTED : 0;
    operand_add_shown(&run->text, single);
}

operand convert_to_text(evaluation *run, operand single)
{
    if (single.kind == OPERAND_TEXT || operand_is_error(single))
        return single;
    convert_add_text(run, single);
    return evaluation_take_text(run);
}

operand convert_to_flag(operand single)
{
    if (single.kind != OPERAND_TEXT)
        return operand_is_error(single)
                   ? single
                   : operand_of_flag(single.kind != OPERAND_BLANK && single.number != 0);
    bool is_true = span_equals_ignoring_case(operand_text(single), SPAN("TRUE"));
    return is_true || span_equals_ignoring_case(operand_text(single), SPAN("FALSE"))
               ? operand_of_flag(is_true)
               : ERROR_VALUE;
}
