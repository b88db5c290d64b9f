/* Counting and adding working days. The variant marks the .INTL forms, which take a weekend. */
#include "gate/formula/functions.h"
#include "gate/formula/serial.h"

enum { SATURDAY_AND_SUNDAY = 0x60, WHOLE_WEEK = 0x7f, NO_WEEKEND = 0x100 };

typedef struct {
    const grid *book;
    unsigned weekend;     /* a bit for each day off, from Monday */
    number_list holidays; /* whole, sorted, each once, and none on a weekend */
} work_week;

/* The days off that a code from 1 to 17, or text such as "0000011", stands for. Anything else gives
 * NO_WEEKEND or more. */
static unsigned read_weekend(operand given)
{
    if (given.kind == OPERAND_TEXT) {
        unsigned days = given.length == 7 ? 0 : NO_WEEKEND;
        for (size_t i = 0; i < given.length && i < 7; i++)
            days |= given.bytes[i] == '1' ? 1U << i : given.bytes[i] == '0' ? 0 : NO_WEEKEND;
        return days;
    }
    if (given.number >= 1 && given.number < 8)
        return 1U << ((unsigned)given.number + 4) % 7 | 1U << ((unsigned)given.number + 5) % 7;
    return given.number >= 11 && given.number < 18 ? 1U << ((unsigned)given.number - 5) % 7
                                                   : NO_WEEKEND;
}

static bool is_weekend(const work_week *week, double serial)
{
    return week->weekend >> serial_weekday(week->book, serial) & 1U;
}

static void tidy_holidays(work_week *week)
{
    number_list *list = &week->holidays;
    size_t kept = 0;
    number_list_sort(*list);
    for (size_t i = 0; i < list->count; i++) {
        double day = floor(list->each[i]);
        if (!serial_is_date(week->book, day))
            list->error = ERROR_NUMBER;
        else if (!is_weekend(week, day) && (kept == 0 || list->each[kept - 1] != day))
            list->each[kept++] = day;
    }
    list->count = kept;
}

/* Whether a range of holidays has text in it. Excel reads that as a date or else fails, so such a
 * call is not computed. */
static bool has_text(evaluation *run, operand items)
{
    operand item;
    for (item_walk walk = items_walk(run, items);
         operand_has_items(items) && items_next(&walk, &item);)
        if (item.kind == OPERAND_TEXT)
            return true;
    return false;
}

/* Reads a call's weekend and holidays, and tests its first day. Returns an error, or a blank. */
static operand read_week(const function_call *call, work_week *week)
{
    size_t holidays = 2 + (size_t)call->spec->variant;
    *week = (work_week){call->run->book, .weekend = SATURDAY_AND_SUNDAY};
    if (call->spec->variant && call_has(call, 2))
        week->weekend = read_weekend(call->arguments[2]);
    if (week->weekend >= NO_WEEKEND)
        return call->arguments[2].kind == OPERAND_TEXT ? ERROR_VALUE : ERROR_NUMBER;
    if (!serial_is_date(week->book, call_number(call, 0)))
        return ERROR_NUMBER;
    if (!call_has(call, holidays))
        return (operand){0};
    if (has_text(call->run, call->arguments[holidays]))
        return call_refuse_case(call);
    week->holidays = call_gather_numbers(call, holidays, holidays + 1);
    if (week->holidays.each && evaluation_spend(call->run, 8 * week->holidays.count))
        tidy_holidays(week);
    return week->holidays.error;
}

/* Counts the working days from `first` to `last`, with both ends. `first` must not be after
 * `last`. */
static int64_t count_working_days(const work_week *week, int64_t first, int64_t last)
{
    int64_t days = last - first + 1;
    int64_t count = 0;
    for (int64_t i = 0; i < 7; i++)
        if (!is_weekend(week, (double)(first + i)))
            count += days / 7 + (i < days % 7);
    for (size_t i = 0; i < week->holidays.count; i++)
        count -= week->holidays.each[i] >= (double)first && week->holidays.each[i] <= (double)last;
    return count;
}

static operand working_days_between(const function_call *call)
{
    work_week week;
    operand error = read_week(call, &week);
    if (operand_is_error(error) || !serial_is_date(week.book, call_number(call, 1)))
        return operand_is_error(error) ? error : ERROR_NUMBER;
    int64_t from = (int64_t)call_number(call, 0);
    int64_t to = (int64_t)call_number(call, 1);
    return operand_of_number((double)(from <= to ? count_working_days(&week, from, to)
                                                 : -count_working_days(&week, to, from)));
}

/* WORKDAY. Each round moves by as many calendar days as there are working days left, and so never
 * passes the answer. */
static operand add_working_days(const function_call *call)
{
    work_week week;
    operand error = read_week(call, &week);
    if (operand_is_error(error) || week.weekend == WHOLE_WEEK)
        return operand_is_error(error) ? error : ERROR_VALUE;
    int64_t day = (int64_t)call_number(call, 0);
    int64_t left = call_whole(call, 1);
    call->run->now.may_differ |= (double)left > call_number(call, 1);
    while (left && evaluation_spend(call->run, 8 + week.holidays.count)) {
        int64_t next = day + left;
        if (!serial_is_date(week.book, (double)next))
            return ERROR_NUMBER;
        left -= left > 0 ? count_working_days(&week, day + 1, next)
                         : -count_working_days(&week, next, day - 1);
        day = next;
    }
    return operand_of_number((double)day);
}

const function_spec formula_workday_functions[] = {
    {"NETWORKDAYS", "kka", 2, working_days_between, 0},
    {"NETWORKDAYS.INTL", "kkva", 2, working_days_between, 1},
    {"WORKDAY", "kka", 2, add_working_days, 0},
    {"WORKDAY.INTL", "kkva", 2, add_working_days, 1},
    {0},
};
