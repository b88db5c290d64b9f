#include "gate/formula/digits.h"

#include "base/pieces.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A double holds every power of ten up to MOST_EXACT_POWER exactly. Digits after the first
 * MOST_READ_DIGITS are dropped, since it cannot hold them. */
enum { MOST_EXACT_POWER = 22, MOST_READ_DIGITS = 18, MOST_PLACES = 400 };

static const double powers_of_ten[MOST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* `whole` times ten to the `exponent`, correctly rounded. strtod() is given no decimal point, since
 * the locale chooses what that looks like. */
static double scaled(int64_t whole, int64_t exponent)
{
    if (llabs(whole) < INT64_C(1) << 53 && llabs(exponent) <= MOST_EXACT_POWER)
        return exponent < 0 ? (double)whole / powers_of_ten[-exponent]
                            : (double)whole * powers_of_ten[exponent];
    char written[48];
    snprintf(written, sizeof written, "%" PRId64 "e%" PRId64, whole, exponent);
    return strtod(written, NULL);
}

static int64_t take_exponent(span *text)
{
    span rest = *text;
    int64_t exponent;
    if (!span_take(&rest, "E") && !span_take(&rest, "e"))
        return 0;
    bool is_negative = !span_take(&rest, "+") && span_take(&rest, "-");
    if (!span_take_number(&rest, &exponent))
        return 0;
    *text = rest;
    return is_negative ? -exponent : exponent;
}

bool digits_take_number(span *text, double *number)
{
    span parts[2] = {span_take_while(text, ascii_is_digit)};
    parts[1] = span_take(text, ".") ? span_take_while(text, ascii_is_digit) : SPAN("");
    int64_t exponent = take_exponent(text);
    int64_t whole = 0;
    size_t significant = 0;
    for (size_t part = 0; part < 2; part++) {
        for (size_t i = 0; i < parts[part].length; i++) {
            significant += significant || parts[part].bytes[i] != '0';
            if (significant <= MOST_READ_DIGITS)
                whole = whole * 10 + (parts[part].bytes[i] - '0');
            exponent += (significant > MOST_READ_DIGITS) - (int64_t)part;
        }
    }
    *number = scaled(whole, exponent);
    return parts[0].length + parts[1].length > 0 && isfinite(*number);
}

bool digits_read_number(span text, double *number)
{
    bool is_negative = !span_take(&text, "+") && span_take(&text, "-");
    bool ok = digits_take_number(&text, number) && text.length == 0;
    *number = is_negative ? -*number : *number;
    return ok;
}

/* The 15 digits of any finite number, by way of snprintf(). */
static decimal printed_digits(double number)
{
    char written[48];
    span rest = {written, (size_t)snprintf(written, sizeof written, "%.14e", fabs(number))};
    int64_t whole = 0;
    for (; rest.length && span_first(rest) != 'e'; rest = span_after(rest, 1))
        if (ascii_is_digit(span_first(rest)))
            whole = whole * 10 + (span_first(rest) - '0');
    return (decimal){number < 0 ? -whole : whole, take_exponent(&rest) - (EXCEL_DIGITS - 1)};
}

/* The same digits for a number from 1 to 1e15, and far sooner. A double is a whole number over a
 * power of two, and at that size the fraction times a power of ten fits in 128 bits. */
static decimal shifted_digits(double number)
{
    enum { MANTISSA_BITS = 53 };
    int power;
    decimal_coefficient mantissa = (int64_t)ldexp(frexp(fabs(number), &power), MANTISSA_BITS);
    int places = 0;
    while (places < EXCEL_DIGITS - 1 && fabs(number) < powers_of_ten[EXCEL_DIGITS - 1 - places])
        places++;
    decimal_coefficient exact = mantissa * (int64_t)powers_of_ten[places];
    decimal_coefficient half = (decimal_coefficient)1 << (MANTISSA_BITS - power - 1);
    int64_t whole = (int64_t)((exact + half) >> (MANTISSA_BITS - power));
    whole -= (exact & (2 * half - 1)) == half && whole % 2; /* A tie goes to the even one. */
    return (decimal){number < 0 ? -whole : whole, -places};
}

/* Most numbers are whole or have a few places, so that case is tried first. */
decimal digits_of(double number)
{
    enum { USUAL_PLACES = 4 };
    double whole = rint(number * powers_of_ten[USUAL_PLACES]);
    if (fabs(whole) < powers_of_ten[EXCEL_DIGITS] && whole / powers_of_ten[USUAL_PLACES] == number)
        return decimal_trimmed((decimal){(int64_t)whole, -USUAL_PLACES});
    bool is_usual = fabs(number) >= 1 && fabs(number) < powers_of_ten[EXCEL_DIGITS];
    return decimal_trimmed(is_usual ? shifted_digits(number) : printed_digits(number));
}

double digits_kept(double number)
{
    if (!isfinite(number))
        return number;
    decimal kept = digits_of(number);
    return scaled((int64_t)kept.coefficient, kept.exponent);
}

bool digits_are_same(double a, double b)
{
    return a == b || (fabs(a - b) <= fabs(a) * 2e-14 && digits_kept(a) == digits_kept(b));
}

double digits_round(double number, double places, rounding way)
{
    if (!isfinite(number))
        return number;
    decimal kept = digits_of(number);
    int64_t exponent = -(int64_t)fmax(fmin(places, MOST_PLACES), -MOST_PLACES);
    int64_t dropped = exponent - kept.exponent;
    int64_t whole = (int64_t)kept.coefficient;
    if (dropped <= 0)
        return scaled(whole, kept.exponent);
    int64_t unit = (int64_t)powers_of_ten[dropped < MOST_READ_DIGITS ? dropped : MOST_READ_DIGITS];
    int64_t rest = llabs(whole % unit);
    bool goes_up = way == ROUND_AWAY ? rest > 0 : way == ROUND_NEAREST && 2 * rest >= unit;
    return scaled(whole / unit + (goes_up ? (whole < 0 ? -1 : 1) : 0), exponent);
}

double digits_floor(double number)
{
    return number == floor(number) ? number : floor(digits_kept(number));
}

static void add_scientific(buffer *out, span figures, int64_t power)
{
    buffer_add_byte(out, figures.bytes[0]);
    buffer_add_string(out, figures.length > 1 ? "." : "");
    buffer_add(out, span_after(figures, 1));
    buffer_printf(out, "E%+03" PRId64, power);
}

/* Excel writes an exponent once the plain form would be longer than this. */
enum { LONGEST_PLAIN = 20 };

void digits_add_general(buffer *out, double number)
{
    decimal kept = digits_of(fabs(number));
    char written[24];
    char *first = written + sizeof written;
    for (int64_t rest = (int64_t)kept.coefficient; rest || first == written + sizeof written;
         rest /= 10)
        *--first = (char)('0' + rest % 10);
    span figures = span_between(first, written + sizeof written);
    int64_t before_point = number == 0 ? 1 : (int64_t)figures.length + kept.exponent;
    while (figures.length > 1 && figures.bytes[figures.length - 1] == '0')
        figures.length--;
    int64_t after_point = (int64_t)figures.length - before_point;
    buffer_add_string(out, number < 0 ? "-" : "");
    if (before_point > LONGEST_PLAIN || after_point + 2 > LONGEST_PLAIN) {
        add_scientific(out, figures, before_point - 1);
    } else if (after_point <= 0) {
        buffer_add(out, figures);
        buffer_repeat(out, '0', (size_t)-after_point);
    } else {
        size_t whole = before_point > 0 ? (size_t)before_point : 0;
        buffer_add(out, whole ? (span){figures.bytes, whole} : SPAN("0"));
        buffer_add_byte(out, '.');
        buffer_repeat(out, '0', before_point < 0 ? (size_t)-before_point : 0);
        buffer_add(out, span_after(figures, whole));
    }
}
