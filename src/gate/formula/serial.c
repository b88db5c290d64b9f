#include "gate/formula/serial.h"

#include <math.h>

enum { FALSE_LEAP_DAY = 60 };

static int64_t epoch_of(const grid *book)
{
    return SERIAL_EPOCH_DAY + (book->counts_from_1904 ? DAYS_FROM_1900_TO_1904 : 0);
}

double serial_of_day(const grid *book, int64_t day_number)
{
    int64_t serial = day_number - epoch_of(book);
    return (double)(serial - (!book->counts_from_1904 && serial <= FALSE_LEAP_DAY));
}

double serial_of_date(const grid *book, civil_date date)
{
    int64_t months = date.year * 12 + date.month - 1;
    if (months < 12 || months >= 10001 * INT64_C(12))
        return -1;
    int64_t first = civil_day_number((civil_date){months / 12, months % 12 + 1, 1});
    return serial_of_day(book, first) + (double)(date.day - 1);
}

bool serial_is_date(const grid *book, double serial)
{
    return serial >= 0 && serial < (double)(LAST_DAY + 1 - epoch_of(book));
}

civil_date serial_date(const grid *book, double serial)
{
    int64_t day = (int64_t)serial;
    if (book->counts_from_1904 || day > FALSE_LEAP_DAY)
        return civil_date_of(epoch_of(book) + day);
    return day > 31 ? (civil_date){1900, 2, day - 31} : (civil_date){1900, 1, day};
}

int serial_weekday(const grid *book, double serial)
{
    return (int)((epoch_of(book) + (int64_t)serial) % 7);
}

int64_t serial_seconds(double serial)
{
    return (int64_t)floor((serial - floor(serial)) * (double)SECONDS_PER_DAY + 0.5) %
           SECONDS_PER_DAY;
}
