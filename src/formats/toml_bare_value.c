/* TOML's values that have no quotes: numbers, dates, times and booleans. */
#include "formats/toml_scalar.h"

#include "base/ascii.h"
#include "base/date.h"
#include "base/decimal.h"

static bool is_digit_in(char c, int base)
{
    return ascii_hex_value(c) >= 0 && ascii_hex_value(c) < base;
}

/* Copies digits and drops the underscores, each of which must stand between two digits. */
static bool copy_digits(scanner *in, int base)
{
    do {
        if (!is_digit_in(*in->at, base))
            return scanner_expected(in, "a digit", NULL);
        buffer_add_byte(&in->unescaped, *in->at++);
    } while (scanner_take(in, '_') || is_digit_in(*in->at, base));
    return true;
}

static bool copy_if(scanner *in, char expected)
{
    bool found = scanner_take(in, expected);
    if (found)
        buffer_add_byte(&in->unescaped, expected);
    return found;
}

static bool read_in_base(scanner *in, int base)
{
    const char *start = in->at;
    in->at += 2;
    if (!copy_digits(in, base))
        return false;
    decimal number = decimal_of(0);
    for (size_t i = 0; i < in->unescaped.length; i++)
        if (!decimal_multiply(number, decimal_of(base), &number) ||
            !decimal_add(number, decimal_of(ascii_hex_value(in->unescaped.bytes[i])), &number))
            return scanner_fail(in, start, "this number has more than the limit of %d digits",
                                LIMIT_NUMBER_DIGITS);
    buffer_clear(&in->unescaped);
    buffer_add_string(&in->unescaped, decimal_show(number).text);
    return true;
}

static bool read_exponent(scanner *in)
{
    if (!copy_if(in, '+'))
        copy_if(in, '-');
    const char *digits = in->at;
    return copy_digits(in, 10) && scanner_check_exponent(in, digits);
}

static bool read_decimal(scanner *in)
{
    const char *start = in->at;
    if (!scanner_take(in, '+'))
        copy_if(in, '-');
    if (scanner_take_word(in, "inf") || scanner_take_word(in, "nan"))
        return scanner_fail_not_finite(in, start, span_between(start, in->at));
    if (in->at[0] == '0' && (ascii_is_digit(in->at[1]) || in->at[1] == '_'))
        return scanner_fail(in, start,
                            "a number cannot start with a zero; if this is a code, put "
                            "it in quotes");
    if (!copy_digits(in, 10) || (copy_if(in, '.') && !copy_digits(in, 10)))
        return false;
    return !(copy_if(in, 'e') || copy_if(in, 'E')) || read_exponent(in);
}

static bool read_number(scanner *in)
{
    if (scanner_sees(in, "0x"))
        return read_in_base(in, 16);
    if (scanner_sees(in, "0o"))
        return read_in_base(in, 8);
    return scanner_sees(in, "0b") ? read_in_base(in, 2) : read_decimal(in);
}

/* Whether the text at `at` starts like `shape`, in which a 9 stands for any digit. */
static bool has_shape(const char *at, const char *shape)
{
    for (; *shape; at++, shape++)
        if (*shape == '9' ? !ascii_is_digit(*at) : *at != *shape)
            return false;
    return true;
}

static int64_t two_digits(const char *at)
{
    return ascii_fixed_number(at, 2, 10);
}

static bool is_hour_and_minute(const char *at)
{
    return has_shape(at, "99:99") && two_digits(at) < 24 && two_digits(at + 3) < 60;
}

static void copy_bytes(scanner *in, size_t count)
{
    buffer_add(&in->unescaped, (span){in->at, count});
    in->at += count;
}

static bool read_time(scanner *in)
{
    if (!has_shape(in->at, "99:99:99") || !is_hour_and_minute(in->at) ||
        two_digits(in->at + 6) > 60)
        return scanner_fail(in, in->at,
                            "invalid time; write hours, minutes and seconds, as in "
                            "07:30:00");
    copy_bytes(in, 8);
    if (has_shape(in->at, ".9"))
        copy_bytes(in, (size_t)(ascii_skip_digits(in->at + 1) - in->at));
    return true;
}

static bool read_zone(scanner *in)
{
    if (scanner_take(in, 'Z') || scanner_take(in, 'z')) {
        buffer_add_byte(&in->unescaped, 'Z');
    } else if (*in->at == '+' || *in->at == '-') {
        if (!is_hour_and_minute(in->at + 1))
            return scanner_fail(in, in->at, "invalid zone; write Z or an offset such as +01:00");
        copy_bytes(in, 6);
    }
    return true;
}

static bool read_date(scanner *in)
{
    if (!has_shape(in->at, "9999-99-99") ||
        !date_exists(ascii_fixed_number(in->at, 4, 10), two_digits(in->at + 5),
                     two_digits(in->at + 8)))
        return scanner_fail(in, in->at, "invalid date; write a real day, as in 2026-09-01");
    copy_bytes(in, 10);
    if (ascii_lower(*in->at) != 't' && !has_shape(in->at, " 9"))
        return true;
    in->at++;
    buffer_add_byte(&in->unescaped, 'T');
    return read_time(in) && read_zone(in);
}

static bool starts_a_number(const scanner *in)
{
    bool is_word = scanner_sees(in, "inf") || scanner_sees(in, "nan");
    return ascii_is_digit(*in->at) || *in->at == '+' || *in->at == '-' ||
           (is_word && !ascii_is_letter(in->at[3]));
}

bool toml_read_bare_value(scanner *in, value *result)
{
    const char *start = in->at;
    if (scanner_take_word(in, "true") || scanner_take_word(in, "false")) {
        *result = value_make(*start == 't' ? VALUE_TRUE : VALUE_FALSE, NULL, 0,
                             scanner_offset(in, start));
        return true;
    }
    if (has_shape(start, "9999-"))
        return read_date(in) && scanner_keep_unescaped(in, VALUE_TEXT, start, result);
    if (has_shape(start, "99:"))
        return read_time(in) && scanner_keep_unescaped(in, VALUE_TEXT, start, result);
    if (starts_a_number(in))
        return read_number(in) && scanner_keep_unescaped(in, VALUE_NUMBER, start, result);
    if (scanner_sees(in, "True") || scanner_sees(in, "False"))
        return scanner_expected(in, "a value", "write true or false in lower case");
    bool looks_like_text = ascii_is_letter(*start) || (unsigned char)*start >= 0x80;
    return scanner_expected(in, "a value", looks_like_text ? "put text in straight quotes" : NULL);
}
