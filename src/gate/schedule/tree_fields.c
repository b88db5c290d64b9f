#include "gate/schedule/tree_fields.h"

#include "base/decimal.h"

bool tree_is_zero(const value *number)
{
    decimal exact;
    return value_to_decimal(number, &exact) && exact.coefficient == 0;
}

int64_t tree_seconds(const value *number, int64_t unit)
{
    decimal exact;
    if (!value_to_decimal(number, &exact) || !decimal_multiply(exact, decimal_of(unit), &exact) ||
        decimal_compare(decimal_abs(exact), decimal_of(SCHEDULE_LONGEST)) > 0)
        return SCHEDULE_BLANK;
    for (; exact.exponent > 0 && exact.coefficient; exact.exponent--)
        exact.coefficient *= 10;
    int half = exact.coefficient < 0 ? -5 : 5;
    for (; exact.exponent < 0 && exact.coefficient; exact.exponent++)
        exact.coefficient = (exact.coefficient + (exact.exponent == -1 ? half : 0)) / 10;
    return (int64_t)exact.coefficient;
}

schedule_flaw flaw_of_date(const char *key, const value *found)
{
    return flaw_of(key, found, "an ISO 8601 date, as in 2026-09-01");
}

schedule_flaw flaw_of_lag(const value *found)
{
    return flaw_of("a lag", found, "a number, within ten thousand years");
}

schedule_flaw flaw_of_day_length(const value *found)
{
    return flaw_of("hours_per_day", found, "a positive number");
}

schedule_flaw flaw_of_entry_id(const char *key, const value *found)
{
    return flaw_of(key, found, "text or a number that no other entry has");
}
