#include "gate/formula/cell_words.h"

#include "base/readable.h"
#include "base/text.h"
#include "gate/formula/digits.h"
#include "gate/formula/serial.h"

#include <math.h>

enum { CENTS = 2, LARGEST_EXPONENT = 20 };

/* A serial number below this is a bare time, a duration or a day of 1900, and is shown as a
 * number. */
static const double first_plain_day = 367;
static const double large_amount = 1000;

/* Adds a serial number as a date. Returns false if it is none, or is finer than a second, which
 * would not show. */
static bool add_date(buffer *out, const grid *book, double serial)
{
    if (serial < first_plain_day || !serial_is_date(book, serial))
        return false;
    int64_t time = serial_seconds(serial);
    if (!digits_are_same(serial, floor(serial) + (double)time / (double)SECONDS_PER_DAY))
        return false;
    int64_t day = civil_day_number(serial_date(book, serial));
    buffer_add_string(out, readable_time(day * SECONDS_PER_DAY + time).text);
    return true;
}

/* Adds a number with separators. Returns false for one so large or small that it needs an
 * exponent. */
static bool add_figure(buffer *out, double number)
{
    decimal exact = decimal_trimmed(digits_of(number));
    if (exact.exponent < -LARGEST_EXPONENT || exact.exponent > LARGEST_EXPONENT)
        return false;
    bool has_cents = exact.exponent < 0 && fabs(number) >= large_amount;
    buffer_add_string(out, readable_number(exact, has_cents ? CENTS : 0, false).text);
    return true;
}

void cell_add_words(buffer *out, const grid *book, const grid_cell *at, operand single)
{
    if (single.kind == OPERAND_NUMBER &&
        ((at->is_date && add_date(out, book, single.number)) || add_figure(out, single.number)))
        return;
    if (single.kind == OPERAND_TEXT)
        buffer_add_string(out, text_quote(operand_text(single)).text);
    else if (operand_is_error(single))
        buffer_add_string(out, text_show(operand_text(single)).text);
    else
        operand_add_shown(out, single);
}
