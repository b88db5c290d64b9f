#include "gate/validate/today.h"

#include <time.h>

moment moment_today(void)
{
    time_t now = time(NULL);
    struct tm local;
    char day[32];
    size_t length = localtime_r(&now, &local) ? strftime(day, sizeof day, "%Y-%m-%d", &local) : 0;
    return moment_parse_plain_day((span){day, length});
}

bool moment_read_as_of(const char *name, const char *typed, moment *as_of, fault *error)
{
    *as_of = strcmp(typed, "today") == 0 ? moment_today() : moment_parse_plain_day(span_of(typed));
    return as_of->is_valid ||
           fault_set(error, "%s must be a date such as 2027-03-31, or today, but is %s", name,
                     text_quote(span_of(typed)).text);
}
