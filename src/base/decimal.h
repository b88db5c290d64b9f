/* Exact decimal arithmetic. A sum or product that does not fit is a failure, never a rounding. */
#pragma once

#include "base/text.h"

__extension__ typedef __int128 decimal_coefficient;

/* The message for a number, or a result, that does not fit. */
#define TOO_MANY_DIGITS(what) what " needs more than the limit of 38 digits; round the numbers"
_Static_assert(LIMIT_NUMBER_DIGITS == 38, "the message above names the limit");

/* coefficient * 10^exponent. A zeroed decimal is 0. */
typedef struct {
    decimal_coefficient coefficient;
    int64_t exponent;
} decimal;

static inline decimal decimal_of(int64_t whole)
{
    return (decimal){.coefficient = whole};
}

static inline decimal decimal_negated(decimal number)
{
    return (decimal){-number.coefficient, number.exponent};
}

static inline decimal decimal_abs(decimal number)
{
    return number.coefficient < 0 ? decimal_negated(number) : number;
}

/* Read a number, add two, and multiply two. Each returns false past LIMIT_NUMBER_DIGITS. `written`
 * must be a number as a reader leaves it: in JSON's syntax, with a short exponent. */
bool decimal_parse(span written, decimal *number);
bool decimal_add(decimal a, decimal b, decimal *sum);
bool decimal_multiply(decimal a, decimal b, decimal *product);

/* The quotient, rounded half to even at LIMIT_QUOTIENT_DIGITS. `b` must not be zero. */
decimal decimal_divide(decimal a, decimal b);

/* The exact remainder, with the sign of `a`. `b` must not be zero. */
decimal decimal_remainder(decimal a, decimal b);

/* Rounds half away from zero to so many places after the point, and pads with zeros where that
 * fits. */
decimal decimal_rounded(decimal number, int64_t places);

/* Drops the fraction. */
decimal decimal_truncated(decimal number);

/* Converts to an integer. Returns false unless the number is whole and fits. */
bool decimal_to_whole(decimal number, int64_t *whole);

/* Negative, zero or positive as `a` is below, equal to or above `b`. */
int decimal_compare(decimal a, decimal b);

/* The number in JSON's syntax. It keeps trailing zeros, so a sum of amounts in cents is shown in
 * cents. */
shown decimal_show(decimal number);

/* The same number without zeros at the end of its fraction. */
decimal decimal_trimmed(decimal number);

/* The same number with the smallest coefficient, so that equal numbers have equal members. */
decimal decimal_reduced(decimal number);

/* These compare two written numbers as decimal_compare() does, and test one for being whole. They
 * are exact at any count of digits. */
int decimal_compare_written(span a, span b);
bool decimal_is_written_whole(span written);

/* Adds the one spelling that all numbers of this value share. Any count of digits works. */
void decimal_add_canonical(buffer *out, span written);
