/* TEXT and its kin, for the usual formats of numbers and dates as an English Excel shows them. Any
 * other format halts the attempt, so that no text is wrong in silence. */
#include "base/pieces.h"
#include "gate/formula/functions.h"
#include "gate/formula/serial.h"

#include <inttypes.h>

enum { MOST_PLACES = 30, LONGEST_FORMAT = 255 };

/* The part of a format that stands for the digits, such as #,##0.00. */
typedef struct {
    size_t least_whole, least_places, most_places;
    bool has_groups, has_point;
} figure_format;

static bool is_hash_or_comma(char c)
{
    return c == '#' || c == ',';
}

static bool is_zero_or_comma(char c)
{
    return c == '0' || c == ',';
}

static bool is_zero(char c)
{
    return c == '0';
}

static bool is_hash(char c)
{
    return c == '#';
}

/* Takes such a part from the front of `code`. Returns false if it ends in a comma, which would
 * divide the number by a thousand and is not supported. */
static bool take_figure_format(span *code, figure_format *format)
{
    const char *start = code->bytes;
    span_take_while(code, is_hash_or_comma);
    span zeros = span_take_while(code, is_zero_or_comma);
    span whole = span_between(start, code->bytes);
    *format = (figure_format){.has_groups = span_holds(whole, SPAN(",")),
                              .has_point = span_take(code, ".")};
    for (size_t i = 0; i < zeros.length; i++)
        format->least_whole += zeros.bytes[i] == '0';
    format->least_places = span_take_while(code, is_zero).length;
    format->most_places = format->least_places + span_take_while(code, is_hash).length;
    return span_first(*code) != ',' && (!whole.length || whole.bytes[whole.length - 1] != ',');
}

/* The digit of `number` that stands for ten to the `power`. */
static char digit_at(decimal number, int64_t power)
{
    int64_t rest = power < number.exponent ? 0 : (int64_t)number.coefficient;
    for (int64_t i = number.exponent; i < power && rest; i++)
        rest /= 10;
    return (char)('0' + rest % 10);
}

/* Adds the digits of a number that is not negative. */
static void add_figure(buffer *out, double size, figure_format format)
{
    decimal number = digits_of(digits_round(size, (double)format.most_places, ROUND_NEAREST));
    int64_t whole = number.coefficient ? number.exponent : 0;
    for (int64_t rest = (int64_t)number.coefficient; rest; rest /= 10)
        whole++;
    whole = whole > (int64_t)format.least_whole ? whole : (int64_t)format.least_whole;
    for (int64_t power = whole - 1; power >= 0; power--) {
        buffer_add_byte(out, digit_at(number, power));
        buffer_add_string(out, format.has_groups && power && power % 3 == 0 ? "," : "");
    }
    buffer_add_string(out, format.has_point ? "." : "");
    for (int64_t place = 1; place <= (int64_t)format.least_places || -place >= number.exponent;
         place++)
        buffer_add_byte(out, digit_at(number, -place));
}

/* Takes what a format shows as it stands, such as quoted text or a $, and adds it. Returns false if
 * something else comes next. */
static bool take_literal(span *code, buffer *out)
{
    char first = span_first(*code);
    if (span_take(code, "\"")) {
        buffer_add(out, span_take_until(code, '"'));
        return true;
    }
    bool is_escaped = span_take(code, "\\");
    bool is_gap = !is_escaped && span_take(code, "_");
    if (!is_escaped && !is_gap && (unsigned char)first < 0x80 &&
        !strchr("$-+():!^&'~{}<>= ", first))
        return false;
    span character = text_prefix(*code, 1);
    buffer_add(out, is_gap ? SPAN(" ") : character);
    *code = span_after(*code, character.length);
    return true;
}

/* Gathers in `room` the characters of `code` that are no literal, in lower case. `scratch` is left
 * as it was. */
static span marks_of(span code, buffer *scratch, char room[static LONGEST_FORMAT])
{
    size_t count = 0;
    for (size_t kept = scratch->length; code.length; scratch->length = kept) {
        if (!take_literal(&code, scratch)) {
            room[count++] = ascii_lower(span_first(code));
            code = span_after(code, 1);
        }
    }
    return (span){room, count};
}

static bool add_as_number(buffer *out, double number, span code, span marks)
{
    bool has_figure = false;
    bool shows_only_zeros = true;
    size_t start = out->length;
    buffer_add_string(out, number < 0 ? "-" : "");
    for (size_t i = 0; i < marks.length; i++)
        number *= marks.bytes[i] == '%' ? 100 : 1;
    while (code.length && isfinite(number)) {
        figure_format format;
        if (span_take(&code, "%")) {
            buffer_add_byte(out, '%');
        } else if (!take_literal(&code, out)) {
            if (has_figure || !strchr("#0.", span_first(code)) ||
                !take_figure_format(&code, &format))
                return false;
            add_figure(out, fabs(number), format);
            shows_only_zeros = digits_round(number, (double)format.most_places, ROUND_NEAREST) == 0;
            has_figure = true;
        }
    }
    if (number < 0 && shows_only_zeros && has_figure && !out->failed)
        memmove(out->bytes + start, out->bytes + start + 1, --out->length - start);
    return code.length == 0;
}

typedef struct {
    civil_date date;
    int64_t seconds;
    int weekday;
    bool has_halves; /* it shows AM or PM */
    bool is_after_hour;
} shown_moment;

static void add_name(buffer *out, span name, size_t letters)
{
    buffer_add(out, letters == 3 ? (span){name.bytes, 3} : name);
}

/* Whether an m stands for the minute, as it does after an hour or before a second, and not for the
 * month. */
static bool is_minute(const shown_moment *when, span rest)
{
    while (rest.length && !ascii_is_letter(span_first(rest)))
        rest = span_after(rest, 1);
    return when->is_after_hour || ascii_lower(span_first(rest)) == 's';
}

/* The number that a letter of a date's format stands for, or -1 if it stands for none. */
static int64_t part_of(const shown_moment *when, char letter, span rest)
{
    int64_t hour = when->seconds / 3600;
    switch (letter) {
    case 'y':
        return when->date.year % 100;
    case 'd':
        return when->date.day;
    case 'm':
        return is_minute(when, rest) ? when->seconds / 60 % 60 : when->date.month;
    case 'h':
        return when->has_halves ? (hour + 11) % 12 + 1 : hour;
    default:
        return letter == 's' ? when->seconds % 60 : -1;
    }
}

static bool take_date_part(span *code, shown_moment *when, buffer *out)
{
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday"};
    char letter = ascii_lower(span_first(*code));
    size_t count = 0;
    for (; code->length && ascii_lower(span_first(*code)) == letter; count++)
        *code = span_after(*code, 1);
    int64_t part = part_of(when, letter, *code);
    if (count > 2 && letter == 'y')
        buffer_printf(out, "%" PRId64, when->date.year);
    else if (count > 2 && letter == 'd')
        add_name(out, span_of(weekdays[when->weekday]), count);
    else if (count > 2 && letter == 'm')
        add_name(out, month_name(when->date.month), count);
    else
        buffer_printf(out, "%0*" PRId64, count > 1 || letter == 'y' ? 2 : 1, part);
    when->is_after_hour = letter == 'h';
    return part >= 0 && count < 5;
}

static bool add_as_date(const grid *book, buffer *out, double serial, span code, span marks)
{
    double to_second = floor(serial * (double)SECONDS_PER_DAY + 0.5) / (double)SECONDS_PER_DAY;
    if (!serial_is_date(book, to_second))
        return false;
    shown_moment when = {serial_date(book, to_second), serial_seconds(to_second),
                         serial_weekday(book, to_second),
                         .has_halves = span_holds(marks, SPAN("am/pm"))};
    while (code.length) {
        char first = span_first(code);
        if (span_take(&code, "AM/PM") || span_take(&code, "am/pm")) {
            buffer_add_string(out, when.seconds < SECONDS_PER_DAY / 2 ? "AM" : "PM");
        } else if (first == '/' || first == ',' || first == '.') {
            buffer_add_byte(out, first);
            code = span_after(code, 1);
        } else if (!take_literal(&code, out) && !take_date_part(&code, &when, out)) {
            return false;
        }
    }
    return true;
}

static span take_section(span *code, buffer *scratch)
{
    span whole = *code;
    for (size_t kept = scratch->length; code->length && span_first(*code) != ';';
         scratch->length = kept)
        if (!take_literal(code, scratch))
            *code = span_after(*code, 1);
    return span_between(whole.bytes, code->bytes);
}

/* Adds a number in a format to the evaluation's `text`. Returns false if the format is not
 * supported. Its second section is for a negative number, which it shows without the sign, and its
 * third is for zero. */
static bool add_formatted(evaluation *run, double number, span code)
{
    char room[LONGEST_FORMAT];
    span section = take_section(&code, &run->text);
    double shown_number = number;
    for (int i = 1; i <= 2 && span_take(&code, ";"); i++) {
        span next = take_section(&code, &run->text);
        section = (i == 1 ? number < 0 : number == 0) ? next : section;
        shown_number = fabs(number);
    }
    span marks = marks_of(section, &run->text, room);
    if (span_is(marks, "general") || span_is(section, "@")) {
        digits_add_general(&run->text, shown_number);
        return section.length == marks.length && fabs(number) < 1e10 && number == floor(number);
    }
    for (size_t i = 0; i < marks.length; i++)
        if (ascii_is_letter(marks.bytes[i]))
            return add_as_date(run->book, &run->text, shown_number, section, marks);
    return add_as_number(&run->text, shown_number, section, marks);
}

static operand finish_text(const function_call *call, bool is_known)
{
    operand text = evaluation_take_text(call->run);
    call->run->now.may_differ = true;
    return is_known ? text : call_refuse_case(call);
}

/* TEXT. Text that is no number stays as it is, and a format that might change it is not
 * computed. */
static operand format_value(const function_call *call)
{
    operand single = call->arguments[0];
    span code = call_text(call, 1);
    operand number =
        single.kind == OPERAND_FLAG ? ERROR_VALUE : convert_to_number(call->run, single);
    if (code.length > LONGEST_FORMAT || span_holds(code, SPAN("\0")) ||
        !evaluation_spend(call->run, 4 * code.length))
        return ERROR_VALUE;
    if (!operand_is_error(number))
        return finish_text(call, add_formatted(call->run, number.number, code));
    convert_add_text(call->run, single);
    return finish_text(call, !span_holds(code, SPAN(";")) &&
                                 (code.length == 1 || !span_holds(code, SPAN("@"))));
}

/* FIXED, or with the variant DOLLAR, whose form for a negative amount differs by region. */
static operand format_fixed(const function_call *call)
{
    int64_t places = call_whole_or(call, 1, 2);
    double number = digits_round(call_number(call, 0), (double)places, ROUND_NEAREST);
    size_t shown_places = places > 0 ? (size_t)places : 0;
    if (places > MOST_PLACES || !isfinite(number) || (call->spec->variant && number < 0))
        return call_refuse_case(call);
    buffer_add_string(&call->run->text, call->spec->variant ? "$" : number < 0 ? "-" : "");
    add_figure(
        &call->run->text, fabs(number),
        (figure_format){1, shown_places, shown_places, call_number(call, 2) == 0, places > 0});
    return finish_text(call, true);
}

const function_spec formula_format_functions[] = {
    {"TEXT", "vt", 2, format_value, 0},
    {"FIXED", "nnb", 1, format_fixed, 0},
    {"DOLLAR", "nn", 1, format_fixed, 1},
    {0},
};
