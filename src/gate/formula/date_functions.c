/* Dates and times of day. */
#include "base/date.h"
#include "base/pieces.h"
#include "gate/formula/functions.h"
#include "gate/formula/serial.h"

static operand date_or_error(const grid *book, double serial)
{
    return serial_is_date(book, serial) ? operand_of_number(serial) : ERROR_NUMBER;
}

/* TODAY and NOW. A stored value was computed on a day that is not known, and so cannot be
 * checked. */
static operand today(const function_call *call)
{
    evaluation *run = call->run;
    if (run->own->has_stored || run->today < 0)
        return evaluation_halt(run, DOUBT_TODAY, span_of(call->spec->name));
    run->own->takes_today = true;
    return operand_of_number(run->today);
}

static operand make_date(const function_call *call)
{
    int64_t year = call_whole(call, 0);
    if (year < 0 || year > 9999)
        return ERROR_NUMBER;
    civil_date date = {year < 1900 ? year + 1900 : year,
                       (int64_t)floor(fmax(fmin(call_number(call, 1), 1e6), -1e6)),
                       (int64_t)floor(fmax(fmin(call_number(call, 2), 1e8), -1e8))};
    return date_or_error(call->run->book, serial_of_date(call->run->book, date));
}

static operand make_time(const function_call *call)
{
    int64_t seconds = call_whole(call, 0) * 3600 + call_whole(call, 1) * 60 + call_whole(call, 2);
    return seconds < 0
               ? ERROR_NUMBER
               : operand_of_number((double)(seconds % SECONDS_PER_DAY) / (double)SECONDS_PER_DAY);
}

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND };

static operand part_of_moment(const function_call *call)
{
    double serial = call_number(call, 0);
    if (!serial_is_date(call->run->book, serial))
        return ERROR_NUMBER;
    civil_date date = serial_date(call->run->book, serial);
    int64_t seconds = serial_seconds(serial);
    const int64_t parts[] = {date.year,      date.month,        date.day,
                             seconds / 3600, seconds / 60 % 60, seconds % 60};
    return operand_of_number((double)parts[call->spec->variant]);
}

/* DATEVALUE, or with the variant TIMEVALUE. */
static operand read_moment(const function_call *call)
{
    double figure;
    operand text = call->arguments[0];
    if (text.kind != OPERAND_TEXT || text_read_figure(operand_text(text), &figure))
        return ERROR_VALUE;
    operand read = convert_to_number(call->run, text);
    if (operand_is_error(read))
        return read;
    return operand_of_number(call->spec->variant ? read.number - floor(read.number)
                                                 : floor(read.number));
}

/* The weekday, from 0 for Monday, on which a week of this type starts. Negative for no type. */
static int64_t first_weekday(int64_t type)
{
    if (type >= 11 && type <= 17)
        return type - 11;
    return type == 1 ? 6 : type == 2 ? 0 : -1;
}

static operand day_of_week(const function_call *call)
{
    enum { FROM_ZERO = 3 };
    int64_t type = call_whole_or(call, 1, 1);
    int64_t first = type == FROM_ZERO ? 0 : first_weekday(type);
    if (first < 0 || !serial_is_date(call->run->book, call_number(call, 0)))
        return ERROR_NUMBER;
    int64_t day = (serial_weekday(call->run->book, call_number(call, 0)) + 7 - first) % 7;
    return operand_of_number((double)(day + (type != FROM_ZERO)));
}

static double start_of_year(const grid *book, double serial)
{
    return serial_of_date(book, (civil_date){serial_date(book, serial).year, 1, 1});
}

/* WEEKNUM and ISOWEEKNUM. By ISO 8601 a week belongs to the year of its Thursday, and otherwise 1
 * January is in week 1. */
static operand week_of_year(const function_call *call)
{
    enum { ISO_TYPE = 21 };
    const grid *book = call->run->book;
    double serial = floor(call_number(call, 0));
    int64_t type = call_whole_or(call, 1, call->spec->variant);
    if (!serial_is_date(book, serial) || (type != ISO_TYPE && first_weekday(type) < 0))
        return ERROR_NUMBER;
    double thursday = serial - serial_weekday(book, serial) + 3;
    if (serial < 7 || !serial_is_date(book, thursday))
        return call_refuse_case(call);
    if (type == ISO_TYPE)
        return operand_of_number(floor((thursday - start_of_year(book, thursday)) / 7) + 1);
    double start = start_of_year(book, serial);
    double lead = (double)((serial_weekday(book, start) + 7 - first_weekday(type)) % 7);
    return operand_of_number(floor((serial - start + lead) / 7) + 1);
}

/* EDATE, or with the variant EOMONTH. */
static operand add_months(const function_call *call)
{
    const grid *book = call->run->book;
    if (!serial_is_date(book, call_number(call, 0)))
        return ERROR_NUMBER;
    civil_date date = serial_date(book, call_number(call, 0));
    date.month += call_whole(call, 1);
    double last = serial_of_date(book, (civil_date){date.year, date.month + 1, 0});
    return date_or_error(book, call->spec->variant ? last : fmin(serial_of_date(book, date), last));
}

/* Two days of a call, with their serial numbers. */
typedef struct {
    double serials[2];
    civil_date from, to;
} period;

/* Reads the first two arguments as days, with the earlier first if `sorts`. Returns false unless
 * both are dates. */
static bool read_period(const function_call *call, bool sorts, period *result)
{
    const grid *book = call->run->book;
    bool is_swapped = sorts && call_number(call, 0) > call_number(call, 1);
    for (size_t i = 0; i < 2; i++) {
        result->serials[i] = floor(call_number(call, is_swapped ? 1 - i : i));
        if (!serial_is_date(book, result->serials[i]))
            return false;
    }
    result->from = serial_date(book, result->serials[0]);
    result->to = serial_date(book, result->serials[1]);
    return true;
}

static operand days_between(const function_call *call)
{
    period days;
    return read_period(call, false, &days) ? operand_of_number(days.serials[0] - days.serials[1])
                                           : ERROR_NUMBER;
}

static bool ends_february(civil_date date)
{
    return date.month == 2 && !date_exists(date.year, 2, date.day + 1);
}

/* The days between two dates if every month has thirty. The American way takes the end of February
 * for the thirtieth, and YEARFRAC differs from DAYS360 in just when. */
static double days_of_360(civil_date from, civil_date to, bool is_european, bool is_for_fraction)
{
    if (is_for_fraction && !is_european && ends_february(from) && ends_february(to))
        to.day = 30;
    bool is_late = from.day >= 30 || (!is_for_fraction && ends_february(from));
    if (to.day == 31 && (is_european || is_late))
        to.day = 30;
    if (from.day == 31 || (!is_european && ends_february(from)))
        from.day = 30;
    return (double)((to.year - from.year) * 360 + (to.month - from.month) * 30 + to.day - from.day);
}

static operand days_in_even_months(const function_call *call)
{
    period days;
    if (!read_period(call, false, &days))
        return ERROR_NUMBER;
    return operand_of_number(days_of_360(days.from, days.to, call_number(call, 2) != 0, false));
}

static bool is_before_in_year(civil_date a, civil_date b)
{
    return a.month < b.month || (a.month == b.month && a.day < b.day);
}

/* The length of a year for YEARFRAC's basis 1. For a period of at most a year it is 366 if a leap
 * day may be in it. For a longer one it is the mean of the years that it touches. */
static double actual_year(const grid *book, const period *days)
{
    int64_t years = days->to.year - days->from.year + 1;
    if (years == 2 && !is_before_in_year(days->from, days->to))
        return 365 + ((date_exists(days->from.year, 2, 29) && days->from.month <= 2) ||
                      (date_exists(days->to.year, 2, 29) &&
                       !is_before_in_year(days->to, (civil_date){0, 2, 29})));
    return (serial_of_date(book, (civil_date){days->to.year + 1, 1, 1}) -
            serial_of_date(book, (civil_date){days->from.year, 1, 1})) /
           (double)years;
}

static operand fraction_of_year(const function_call *call)
{
    period days;
    int64_t basis = call_whole(call, 2);
    if (!read_period(call, true, &days) || basis < 0 || basis > 4)
        return ERROR_NUMBER;
    if (basis == 0 || basis == 4)
        return operand_of_number(days_of_360(days.from, days.to, basis == 4, true) / 360);
    double year = basis == 1 ? actual_year(call->run->book, &days) : basis == 2 ? 360 : 365;
    return operand_of_number((days.serials[1] - days.serials[0]) / year);
}

/* DATEDIF. Its units MD and YD have faults that differ among Excel's versions, so YD is not
 * computed, and MD only where no month is borrowed from. */
static operand difference_in_unit(const function_call *call)
{
    period days;
    span unit = call_text(call, 2);
    if (!read_period(call, false, &days) || days.serials[0] > days.serials[1])
        return ERROR_NUMBER;
    int64_t months = (days.to.year - days.from.year) * 12 + days.to.month - days.from.month -
                     (days.to.day < days.from.day);
    int64_t years = months / 12;
    if (span_is_among_ignoring_case(unit, "d"))
        return operand_of_number(days.serials[1] - days.serials[0]);
    if (span_is_among_ignoring_case(unit, "y"))
        return operand_of_number((double)years);
    if (span_is_among_ignoring_case(unit, "m ym"))
        return operand_of_number((double)(unit.length == 1 ? months : months % 12));
    if (span_is_among_ignoring_case(unit, "md") && days.to.day >= days.from.day)
        return operand_of_number((double)(days.to.day - days.from.day));
    return span_is_among_ignoring_case(unit, "md yd") ? call_refuse_case(call) : ERROR_NUMBER;
}

const function_spec formula_date_functions[] = {
    {"TODAY", "", 0, today, 0},
    {"NOW", "", 0, today, 0},
    {"DATE", "nnn", 3, make_date, 0},
    {"TIME", "nnn", 3, make_time, 0},
    {"YEAR", "n", 1, part_of_moment, YEAR},
    {"MONTH", "n", 1, part_of_moment, MONTH},
    {"DAY", "n", 1, part_of_moment, DAY},
    {"HOUR", "n", 1, part_of_moment, HOUR},
    {"MINUTE", "n", 1, part_of_moment, MINUTE},
    {"SECOND", "n", 1, part_of_moment, SECOND},
    {"DATEVALUE", "v", 1, read_moment, 0},
    {"TIMEVALUE", "v", 1, read_moment, 1},
    {"WEEKDAY", "nn", 1, day_of_week, 0},
    {"WEEKNUM", "kk", 1, week_of_year, 1},
    {"ISOWEEKNUM", "n", 1, week_of_year, 21},
    {"EDATE", "kk", 2, add_months, 0},
    {"EOMONTH", "kk", 2, add_months, 1},
    {"DAYS", "nn", 2, days_between, 0},
    {"DAYS360", "nnb", 2, days_in_even_months, 0},
    {"YEARFRAC", "kkk", 2, fraction_of_year, 0},
    {"DATEDIF", "nnt", 3, difference_in_unit, 0},
    {0},
};
