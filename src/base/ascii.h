/* Character classes that, unlike those of <ctype.h>, ignore the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/* For span_take_while(), which needs a function. */
static inline bool ascii_is_no_letter(char c)
{
    return !ascii_is_letter(c);
}

/* The value of a hexadecimal digit, or -1 if `c` is none. */
static inline int ascii_hex_value(char c)
{
    if (ascii_is_digit(c))
        return c - '0';
    char lower = ascii_lower(c);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* A letter, a digit or an underscore, as in a name of C or of an expression. */
static inline bool ascii_is_in_name(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_';
}

static inline bool ascii_is_hex_digit(char c)
{
    return ascii_hex_value(c) >= 0;
}

/* The value of exactly `count` digits, at most 15, in `base`. It returns -1 at the first other
 * byte, so it never reads past a final NUL. */
static inline int64_t ascii_fixed_number(const char *digits, int count, int base)
{
    int64_t number = 0;
    for (int i = 0; i < count; i++) {
        int digit = ascii_hex_value(digits[i]);
        if (digit < 0 || digit >= base)
            return -1;
        number = number * base + digit;
    }
    return number;
}

static inline const char *ascii_skip_digits(const char *at)
{
    while (ascii_is_digit(*at))
        at++;
    return at;
}
