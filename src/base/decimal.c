#include "base/decimal.h"

#include "base/ascii.h"

#include <inttypes.h>
#include <stdio.h>

/* 10^38: the smallest coefficient with too many digits. */
#define TOO_LARGE ((decimal_coefficient)10000000000000000000U * 10000000000000000000U)

/* More zeros than this are written as an exponent. */
enum { MOST_PADDING = 40 };

/* A written number taken apart: `digits` * 10^exponent, where a point in `digits` is ignored. */
typedef struct {
    bool negative;
    span digits;  /* without leading zeros, so empty for 0 */
    size_t count; /* of digits, without the point */
    int64_t exponent;
} written_number;

static int64_t read_exponent(const char *at, const char *end)
{
    bool negative = *at == '-';
    int64_t exponent = 0;
    for (; at < end; at++)
        if (ascii_is_digit(*at))
            exponent = exponent * 10 + (*at - '0');
    return negative ? -exponent : exponent;
}

static written_number take_apart(span written)
{
    const char *end = written.bytes + written.length;
    written_number parts = {.negative = written.bytes[0] == '-'};
    const char *first = written.bytes + parts.negative;
    const char *point = NULL;
    const char *at = first;
    for (; at < end && ascii_lower(*at) != 'e'; at++)
        if (*at == '.')
            point = at;
    parts.exponent = (at < end ? read_exponent(at + 1, end) : 0) - (point ? at - point - 1 : 0);
    while (first < at && (*first == '0' || *first == '.'))
        first++;
    parts.digits = span_between(first, at);
    parts.count = parts.digits.length - (point && point > first);
    return parts;
}

/* The quick way for a few digits with at most a point, which most numbers are. Returns false for a
 * sign or an exponent. */
static bool parse_short(span written, decimal *number)
{
    int64_t coefficient = 0;
    size_t decimals = 0;
    for (size_t i = 0; i < written.length; i++) {
        if (ascii_is_digit(written.bytes[i]))
            coefficient = coefficient * 10 + (written.bytes[i] - '0');
        else if (written.bytes[i] == '.')
            decimals = written.length - i - 1;
        else
            return false;
    }
    *number = (decimal){coefficient, -(int64_t)decimals};
    return true;
}

bool decimal_parse(span written, decimal *number)
{
    if (written.length <= 18 && parse_short(written, number))
        return true;
    written_number parts = take_apart(written);
    if (parts.count > LIMIT_NUMBER_DIGITS)
        return false;
    decimal_coefficient coefficient = 0;
    for (size_t i = 0; i < parts.digits.length; i++)
        if (parts.digits.bytes[i] != '.')
            coefficient = coefficient * 10 + (parts.digits.bytes[i] - '0');
    *number = (decimal){parts.negative ? -coefficient : coefficient, parts.exponent};
    return true;
}

static bool fits(decimal_coefficient coefficient)
{
    return coefficient < TOO_LARGE && coefficient > -TOO_LARGE;
}

/* Rewrites `number` with a lower exponent. Returns false if its coefficient overflows. */
static bool rescale(decimal *number, int64_t exponent)
{
    for (; number->coefficient != 0 && number->exponent > exponent; number->exponent--)
        if (__builtin_mul_overflow(number->coefficient, 10, &number->coefficient))
            return false;
    number->exponent = exponent;
    return true;
}

static decimal strip_zeros(decimal number, int64_t highest_exponent)
{
    if (number.coefficient == 0)
        return decimal_of(0);
    while (number.exponent < highest_exponent && number.coefficient % 10 == 0)
        number = (decimal){number.coefficient / 10, number.exponent + 1};
    return number;
}

decimal decimal_trimmed(decimal number)
{
    return strip_zeros(number, 0);
}

decimal decimal_reduced(decimal number)
{
    return strip_zeros(number, INT64_MAX);
}

/* Adds at the finer of the two scales. That can overflow merely because of trailing zeros. */
static bool add_as_written(decimal a, decimal b, decimal *sum)
{
    sum->exponent = a.exponent < b.exponent ? a.exponent : b.exponent;
    return rescale(&a, sum->exponent) && rescale(&b, sum->exponent) &&
           !__builtin_add_overflow(a.coefficient, b.coefficient, &sum->coefficient) &&
           fits(sum->coefficient);
}

bool decimal_add(decimal a, decimal b, decimal *sum)
{
    if (add_as_written(a, b, sum))
        return true;
    if (a.coefficient == 0 || b.coefficient == 0) {
        *sum = a.coefficient ? a : b;
        return true;
    }
    return add_as_written(decimal_reduced(a), decimal_reduced(b), sum);
}

static bool multiply_as_written(decimal a, decimal b, decimal *product)
{
    return !__builtin_add_overflow(a.exponent, b.exponent, &product->exponent) &&
           !__builtin_mul_overflow(a.coefficient, b.coefficient, &product->coefficient) &&
           fits(product->coefficient);
}

bool decimal_multiply(decimal a, decimal b, decimal *product)
{
    return multiply_as_written(a, b, product) ||
           multiply_as_written(decimal_reduced(a), decimal_reduced(b), product);
}

int decimal_compare(decimal a, decimal b)
{
    if (a.exponent < b.exponent)
        return -decimal_compare(b, a);
    bool negative = a.coefficient < 0;
    /* If `a` overflows at b's scale, it is further from zero than any coefficient. */
    if (!rescale(&a, b.exponent))
        return negative ? -1 : 1;
    return (a.coefficient > b.coefficient) - (a.coefficient < b.coefficient);
}

shown decimal_show(decimal number)
{
    static const char zeros[MOST_PADDING + 1] = "0000000000000000000000000000000000000000";
    char room[LIMIT_NUMBER_DIGITS + 2] = {0};
    char *digits = room + sizeof room - 1;
    decimal_coefficient rest = decimal_abs(number).coefficient;
    do {
        *--digits = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);

    shown result;
    const size_t size = sizeof result.text;
    const char *sign = number.coefficient < 0 ? "-" : "";
    int64_t exponent = number.coefficient == 0 && number.exponent > 0 ? 0 : number.exponent;
    int64_t whole = (int64_t)strlen(digits) + exponent;
    if (exponent > MOST_PADDING || whole < -MOST_PADDING)
        snprintf(result.text, size, "%s%se%" PRId64, sign, digits, exponent);
    else if (exponent >= 0)
        snprintf(result.text, size, "%s%s%.*s", sign, digits, (int)exponent, zeros);
    else if (whole > 0)
        snprintf(result.text, size, "%s%.*s.%s", sign, (int)whole, digits, digits + whole);
    else
        snprintf(result.text, size, "%s0.%.*s%s", sign, (int)-whole, zeros, digits);
    return result;
}

static void drop_trailing_zeros(written_number *parts)
{
    for (;; parts->digits.length--) {
        char last = parts->digits.bytes[parts->digits.length - 1];
        if (last != '0' && last != '.')
            return;
        parts->count -= last == '0';
        parts->exponent += last == '0';
    }
}

bool decimal_is_written_whole(span written)
{
    written_number parts = take_apart(written);
    if (parts.count == 0 || parts.exponent >= 0)
        return true;
    drop_trailing_zeros(&parts);
    return parts.exponent >= 0;
}

/* Takes the next digit, passing over the point. After the last it gives zeros. */
static char take_digit(span *digits)
{
    while (digits->length) {
        char next = *digits->bytes++;
        digits->length--;
        if (next != '.')
            return next;
    }
    return '0';
}

static int compare_sizes(written_number a, written_number b)
{
    int64_t longer_by = ((int64_t)a.count + a.exponent) - ((int64_t)b.count + b.exponent);
    while (longer_by == 0 && (a.digits.length || b.digits.length))
        longer_by = take_digit(&a.digits) - take_digit(&b.digits);
    return (longer_by > 0) - (longer_by < 0);
}

static int sign_of(written_number parts)
{
    return parts.count == 0 ? 0 : 1 - 2 * parts.negative;
}

int decimal_compare_written(span a, span b)
{
    written_number first = take_apart(a);
    written_number second = take_apart(b);
    if (sign_of(first) != sign_of(second))
        return sign_of(first) - sign_of(second);
    return sign_of(first) * compare_sizes(first, second);
}

void decimal_add_canonical(buffer *out, span written)
{
    written_number parts = take_apart(written);
    if (parts.count == 0) {
        buffer_add_byte(out, '0');
        return;
    }
    drop_trailing_zeros(&parts);
    int64_t whole = (int64_t)parts.count + parts.exponent;
    bool is_plain = parts.exponent <= MOST_PADDING && whole >= -MOST_PADDING;
    if (parts.negative)
        buffer_add_byte(out, '-');
    if (is_plain && whole <= 0) {
        buffer_add(out, SPAN("0."));
        buffer_repeat(out, '0', (size_t)-whole);
    }
    int64_t added = 0;
    for (size_t i = 0; i < parts.digits.length; i++) {
        if (parts.digits.bytes[i] == '.')
            continue;
        buffer_add_byte(out, parts.digits.bytes[i]);
        if (is_plain && ++added == whole && parts.exponent < 0)
            buffer_add_byte(out, '.');
    }
    if (!is_plain)
        buffer_printf(out, "e%" PRId64, parts.exponent);
    else if (parts.exponent > 0)
        buffer_repeat(out, '0', (size_t)parts.exponent);
}
