/* Between binary numbers and the 15 decimal digits that Excel shows of them. Nothing here depends
 * on the locale of the program. */
#pragma once

#include "base/decimal.h"

enum { EXCEL_DIGITS = 15 };

/* Takes a number with no sign, such as 12, .5 or 1.5E+06, from the front of `text`. */
bool digits_take_number(span *text, double *number);

/* The same for the whole of `text`, which may have a sign. */
bool digits_read_number(span text, double *number);

/* The 15 digits of a finite number, without zeros at the end of its fraction. */
decimal digits_of(double number);

/* The binary number that is nearest to the 15 digits of `number`. */
double digits_kept(double number);

/* Whether two numbers have the same 15 digits. */
bool digits_are_same(double a, double b);

typedef enum { ROUND_NEAREST, ROUND_AWAY, ROUND_TOWARD_ZERO } rounding;

/* Rounds the 15 digits, so that 2.675 goes up although its binary number is a little less. */
double digits_round(double number, double places, rounding way);

/* The greatest whole number that is not above the 15 digits. */
double digits_floor(double number);

/* Adds the number as a formula turns it into text. */
void digits_add_general(buffer *out, double number);
