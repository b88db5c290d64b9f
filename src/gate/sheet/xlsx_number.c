#include "gate/sheet/xlsx_number.h"

#include "base/civil.h"
#include "base/decimal.h"
#include "base/pieces.h"
#include "gate/formula/digits.h"
#include "gate/formula/serial.h"

enum { LONGEST_PADDING = 20 };

static bool is_zero(char c)
{
    return c == '0';
}

/* Takes what stands for no part of the value: quoted text, an escaped character, or brackets with a
 * colour, a locale or a condition. Brackets such as [h] make the format a duration. */
static bool take_literal(span *code, bool *is_duration)
{
    if (span_take(code, "\"")) {
        span_take_until(code, '"');
    } else if (span_take(code, "[")) {
        span inside = span_take_until(code, ']');
        *is_duration |= inside.length <= 2 && inside.length && strchr("hHmMsS", inside.bytes[0]);
    } else if (span_take(code, "\\") || span_take(code, "_") || span_take(code, "*")) {
        *code = span_after(*code, text_prefix(*code, 1).length);
    } else {
        return false;
    }
    return true;
}

/* One section of a format. There are up to four: for positive numbers, negative ones, zero and
 * text. */
typedef struct {
    number_style style;
    bool shows_value, is_duration, has_condition, has_percent_sign;
} format_section;

static void read_literal(format_section *section, span literal)
{
    char opening = span_first(literal);
    if (opening == '[')
        section->has_condition |= literal.length > 1 && strchr("<=>", literal.bytes[1]);
    else if (opening == '"' || opening == '\\')
        section->has_percent_sign |= memchr(literal.bytes, '%', literal.length) != NULL;
}

static format_section take_section(span *code)
{
    format_section section = {0};
    while (code->length && span_first(*code) != ';') {
        const char *start = code->bytes;
        if (take_literal(code, &section.is_duration)) {
            read_literal(&section, span_between(start, code->bytes));
            continue;
        }
        if (*start == '%')
            section.style = SHOWN_PERCENT;
        if (strchr("dmyhs", ascii_lower(*start)))
            section.style = SHOWN_DATE;
        section.shows_value |= ascii_is_letter(*start) || strchr("0#?@", *start);
        *code = span_after(*code, 1);
    }
    section.shows_value |= section.is_duration;
    return section;
}

/* Finds which values a format shows nothing of. Conditions choose among the sections in their own
 * way, so with those a number counts as masked only if every section masks it. */
static void find_masks(number_format *format, format_section first, span rest)
{
    format_section second = span_take(&rest, ";") ? take_section(&rest) : first;
    format_section third = span_take(&rest, ";") ? take_section(&rest) : first;
    bool may_show = (first.has_condition || second.has_condition) &&
                    (first.shows_value || second.shows_value || third.shows_value);
    format->masks_positive = !first.shows_value && !may_show;
    format->masks_negative = !second.shows_value && !may_show;
    format->masks_text = span_take(&rest, ";") && !take_section(&rest).shows_value;
}

number_format number_format_of_code(span code)
{
    span rest = code;
    size_t zeros = span_take_while(&rest, is_zero).length;
    if (zeros > 1 && zeros <= LONGEST_PADDING && rest.length == 0)
        return (number_format){SHOWN_PADDED, .digits = (uint8_t)zeros};
    if (code.length == 0)
        return (number_format){0};
    format_section first = take_section(&code);
    number_format format = {
        .style = (uint8_t)(first.is_duration ? SHOWN_PLAIN : first.style),
        .has_percent_sign = first.has_percent_sign || first.style == SHOWN_PERCENT,
    };
    find_masks(&format, first, code);
    return format;
}

/* Whether the format hides this cell's value. Showing a zero as a blank is usual, and hides
 * nothing. */
static bool masks(number_format format, const cell *in)
{
    if (in->kind == CELL_TEXT)
        return format.masks_text;
    if ((in->kind != CELL_NUMBER && in->kind != CELL_DATE) || span_is(cell_text(in), "0"))
        return false;
    return in->bytes[0] == '-' ? format.masks_negative : format.masks_positive;
}

void number_format_apply(number_format format, cell *in)
{
    in->is_percent = in->kind == CELL_NUMBER && format.has_percent_sign;
    in->is_masked = masks(format, in);
}

/* The ids above 22 that are dates are those of East Asian and Thai locales. */
number_format number_format_built_in(int64_t id)
{
    bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
                   (id >= 50 && id <= 58) || (id >= 71 && id <= 81 && id != 79);
    if (id == 9 || id == 10)
        return (number_format){.style = SHOWN_PERCENT, .has_percent_sign = true};
    return (number_format){.style = is_date ? SHOWN_DATE : SHOWN_PLAIN};
}

static bool take_exponent(span *text, int64_t *exponent)
{
    *exponent = 0;
    if (!span_take(text, "E") && !span_take(text, "e"))
        return true;
    bool is_negative = !span_take(text, "+") && span_take(text, "-");
    bool ok = span_take_number(text, exponent) && *exponent < 400;
    *exponent = is_negative ? -*exponent : *exponent;
    return ok;
}

/* Reads a stored number to 15 digits. A file holds the 17 digits of a binary number, as in
 * 0.30000000000000004, but Excel shows 15, and those are what the user typed. */
static bool parse_rounded(span text, decimal *number)
{
    bool is_negative = !span_take(&text, "+") && span_take(&text, "-");
    span parts[2] = {span_take_while(&text, ascii_is_digit)};
    span_take(&text, ".");
    parts[1] = span_take_while(&text, ascii_is_digit);
    int64_t kept = 0;
    size_t significant = 0;
    if (!take_exponent(&text, &number->exponent) || text.length ||
        parts[0].length + parts[1].length == 0)
        return false;
    for (size_t part = 0; part < 2; part++) {
        for (size_t i = 0; i < parts[part].length; i++) {
            int digit = parts[part].bytes[i] - '0';
            significant += significant || digit;
            if (significant <= EXCEL_DIGITS)
                kept = kept * 10 + digit;
            kept += significant == EXCEL_DIGITS + 1 && digit >= 5;
            number->exponent += (significant > EXCEL_DIGITS) - (int64_t)part;
        }
    }
    number->coefficient = is_negative ? -kept : kept;
    return true;
}

/* A serial number in seconds, to the nearest, or -1 if it is no day of the calendar. */
static int64_t seconds_of_serial(decimal days)
{
    days = decimal_trimmed(days);
    if (days.coefficient < 0 || decimal_compare(days, decimal_of(LAST_DAY)) > 0)
        return -1;
    decimal_coefficient doubled = days.coefficient * SECONDS_PER_DAY * 2;
    for (; days.exponent > 0; days.exponent--)
        doubled *= 10;
    for (; days.exponent < 0 && doubled; days.exponent++)
        doubled /= 10;
    return (int64_t)(doubled + 1) / 2;
}

/* Adds a serial number as a date or a time, or returns false if it is neither. Excel believes in 29
 * February 1900, so the days before that are one off. */
static bool add_date(buffer *out, decimal serial, bool counts_from_1904, cell_kind *kind)
{
    int64_t seconds = seconds_of_serial(serial);
    int64_t days = seconds / SECONDS_PER_DAY;
    int64_t epoch = SERIAL_EPOCH_DAY + (counts_from_1904 ? DAYS_FROM_1900_TO_1904 : days < 60);
    if (seconds < 0 || epoch + days > LAST_DAY)
        return false;
    *kind = days ? CELL_DATE : CELL_TEXT;
    if (days == 0)
        buffer_printf(out, seconds % 60 ? "%02d:%02d:%02d" : "%02d:%02d", (int)(seconds / 3600),
                      (int)(seconds / 60 % 60), (int)(seconds % 60));
    else if (seconds % SECONDS_PER_DAY)
        civil_add_time(out, epoch * SECONDS_PER_DAY + seconds);
    else
        civil_add_date(out, epoch + days);
    return true;
}

bool xlsx_add_number(buffer *out, span stored, number_format format, bool counts_from_1904,
                     cell_kind *kind)
{
    decimal number;
    if (!parse_rounded(stored, &number))
        return false;
    if (format.style == SHOWN_DATE && add_date(out, number, counts_from_1904, kind))
        return true;
    number.exponent += format.style == SHOWN_PERCENT ? 2 : 0;
    number = decimal_trimmed(number);
    shown digits = decimal_show(number);
    size_t length = strlen(digits.text);
    bool is_padded = number.exponent == 0 && number.coefficient >= 0 && length < format.digits;
    *kind = is_padded ? CELL_CODE : CELL_NUMBER;
    if (is_padded)
        buffer_repeat(out, '0', format.digits - length);
    buffer_add(out, (span){digits.text, length});
    return true;
}
