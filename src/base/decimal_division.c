/* The operations on decimals that divide: quotients, remainders and rounding. */
#include "base/decimal.h"

/* The size of a coefficient. It is unsigned, so that twice any of them fits. */
__extension__ typedef unsigned __int128 magnitude;

static magnitude magnitude_of(decimal number)
{
    return (magnitude)decimal_abs(number).coefficient;
}

static decimal with_sign(bool is_negative, magnitude size, int64_t exponent)
{
    decimal number = {(decimal_coefficient)size, exponent};
    return is_negative ? decimal_negated(number) : number;
}

static magnitude power_of_ten(int64_t exponent)
{
    magnitude power = 1;
    for (; exponent > 0; exponent--)
        power *= 10;
    return power;
}

/* One step of long division. Ten times a large remainder would overflow, so that is added up in ten
 * steps, each modulo the divisor. */
static unsigned next_digit(magnitude *remainder, magnitude divisor)
{
    if (*remainder >> 124 == 0) {
        unsigned digit = (unsigned)(*remainder * 10 / divisor);
        *remainder = *remainder * 10 - digit * divisor;
        return digit;
    }
    unsigned digit = 0;
    magnitude sum = 0;
    for (int i = 0; i < 10; i++) {
        sum += *remainder;
        digit += sum >= divisor;
        sum -= sum >= divisor ? divisor : 0;
    }
    *remainder = sum;
    return digit;
}

decimal decimal_divide(decimal a, decimal b)
{
    const magnitude full = power_of_ten(LIMIT_QUOTIENT_DIGITS);
    magnitude divisor = magnitude_of(b);
    magnitude quotient = magnitude_of(a) / divisor;
    magnitude remainder = magnitude_of(a) % divisor;
    int64_t exponent = a.exponent - b.exponent;
    for (; remainder && quotient < full; exponent--)
        quotient = quotient * 10 + next_digit(&remainder, divisor);

    bool has_more = remainder != 0;
    unsigned dropped = 0;
    for (; quotient >= full; quotient /= 10, exponent++) {
        has_more |= dropped != 0;
        dropped = (unsigned)(quotient % 10);
    }
    quotient += dropped > 5 || (dropped == 5 && (has_more || quotient % 2));
    return with_sign((a.coefficient < 0) != (b.coefficient < 0), quotient, exponent);
}

static magnitude multiply_modulo(magnitude a, magnitude b, magnitude modulus)
{
    if ((a | b) >> 64 == 0)
        return a * b % modulus;
    magnitude product = 0;
    for (; b; b >>= 1, a = a * 2 % modulus)
        if (b & 1)
            product = (product + a) % modulus;
    return product;
}

decimal decimal_remainder(decimal a, decimal b)
{
    if (decimal_compare(decimal_abs(a), decimal_abs(b)) < 0)
        return a;
    /* `b` is no larger than `a`, so it fits at a's scale. */
    if (b.exponent > a.exponent)
        b = with_sign(false, magnitude_of(b) * power_of_ten(b.exponent - a.exponent), a.exponent);
    magnitude modulus = magnitude_of(b);
    magnitude rest = magnitude_of(a) % modulus;
    magnitude power = 10 % modulus;
    for (int64_t shift = a.exponent - b.exponent; shift; shift /= 2) {
        if (shift % 2)
            rest = multiply_modulo(rest, power, modulus);
        power = multiply_modulo(power, power, modulus);
    }
    return with_sign(a.coefficient < 0, rest, b.exponent);
}

/* Drops the digits below 10^exponent, and if `rounds` rounds half away from zero. */
static decimal cut(decimal number, int64_t exponent, bool rounds)
{
    if (exponent - number.exponent > LIMIT_NUMBER_DIGITS)
        return (decimal){0, exponent};
    magnitude unit = power_of_ten(exponent - number.exponent);
    magnitude size = magnitude_of(number);
    return with_sign(number.coefficient < 0, size / unit + (rounds && size % unit * 2 >= unit),
                     exponent);
}

decimal decimal_rounded(decimal number, int64_t places)
{
    if (number.exponent < -places)
        return cut(number, -places, true);
    /* Adding this zero pads 2.5 to 2.50, where that fits. */
    decimal padded;
    return decimal_add(number, (decimal){0, -places}, &padded) ? padded : number;
}

decimal decimal_truncated(decimal number)
{
    return number.exponent < 0 ? cut(number, 0, false) : number;
}

bool decimal_to_whole(decimal number, int64_t *whole)
{
    number = decimal_trimmed(number);
    if (number.exponent < 0 || decimal_compare(decimal_abs(number), decimal_of(INT64_MAX)) > 0)
        return false;
    *whole = (int64_t)(number.coefficient * (decimal_coefficient)power_of_ten(number.exponent));
    return true;
}
