#include "base/civil.h"

/* Both directions count years from March, which puts the leap day last. */
enum { DAYS_PER_400_YEARS = 146097, MARCH_TO_JANUARY = 306 };

int64_t civil_day_number(civil_date date)
{
    int64_t year = date.year - (date.month <= 2);
    int64_t month = (date.month + 9) % 12;
    int64_t leap_days = year / 4 - year / 100 + year / 400;
    return year * 365 + leap_days + (153 * month + 2) / 5 + date.day - 1 - MARCH_TO_JANUARY;
}

civil_date civil_date_of(int64_t day_number)
{
    int64_t days = day_number + MARCH_TO_JANUARY;
    int64_t rest = days % DAYS_PER_400_YEARS;
    int64_t year = (rest - rest / 1460 + rest / 36524 - rest / (DAYS_PER_400_YEARS - 1)) / 365;
    int64_t in_year = rest - (365 * year + year / 4 - year / 100);
    int64_t month = (5 * in_year + 2) / 153;
    return (civil_date){
        .year = days / DAYS_PER_400_YEARS * 400 + year + (month >= 10),
        .month = (month + 2) % 12 + 1,
        .day = in_year - (153 * month + 2) / 5 + 1,
    };
}

static void put_two_digits(char *at, int64_t number)
{
    at[0] = (char)('0' + number / 10);
    at[1] = (char)('0' + number % 10);
}

void civil_add_date(buffer *out, int64_t day_number)
{
    civil_date date = civil_date_of(day_number);
    char text[] = "YYYY-MM-DD";
    put_two_digits(text, date.year / 100);
    put_two_digits(text + 2, date.year % 100);
    put_two_digits(text + 5, date.month);
    put_two_digits(text + 8, date.day);
    buffer_add(out, (span){text, sizeof text - 1});
}

void civil_add_time(buffer *out, int64_t seconds)
{
    char text[] = "THH:MM:SS";
    put_two_digits(text + 1, seconds / 3600 % 24);
    put_two_digits(text + 4, seconds / 60 % 60);
    put_two_digits(text + 7, seconds % 60);
    civil_add_date(out, seconds / SECONDS_PER_DAY);
    buffer_add(out, (span){text, sizeof text - 1});
}
