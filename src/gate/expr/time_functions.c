#include "gate/expr/time_functions.h"

#include "gate/expr/evaluate.h"

#define NOT_A_DURATION "%s is not a duration such as '36h', '1h30m' or '14d', up to 9999 years"

bool argument_to_date(expr_run *run, const expr *node, size_t which, const datum *given,
                      instant *date)
{
    return datum_to_date(run, &given[which], date) || blame_source(run, node->operands[which]);
}

static bool call_timestamp(expr_run *run, const expr *node, const datum *given, datum *out)
{
    instant date;
    return argument_to_date(run, node, 0, given, &date) && datum_set_date(out, date);
}

bool argument_to_day(expr_run *run, const expr *node, size_t which, const datum *given,
                     int64_t *day)
{
    instant date;
    if (!datum_to_rough_date(run, &given[which], &date))
        return blame_source(run, node->operands[which]);
    if (given[which].kind == DATUM_TEXT && date.when.has_zone)
        date.when = moment_parse_day(given[which].text);
    *day = moment_days_between((moment){0}, date.when);
    return true;
}

static bool call_date(expr_run *run, const expr *node, const datum *given, datum *out)
{
    int64_t day = 0;
    return argument_to_day(run, node, 0, given, &day) &&
           datum_set_date(out, (instant){.when = {day * MOMENT_DAY, .is_valid = true}});
}

bool check_date_text(expr *node, span text, expr_compiler *compiler)
{
    (void)node;
    return moment_parse(text).is_valid ||
           fault_set(compiler->error, NOT_A_DATE, text_quote(text).text);
}

static int64_t whole_days_between(instant from, instant to)
{
    to.when.microseconds -= to.nanoseconds < from.nanoseconds;
    return moment_days_between(from.when, to.when);
}

static bool call_days_between(expr_run *run, const expr *node, const datum *given, datum *out)
{
    instant from;
    instant to;
    return argument_to_date(run, node, 0, given, &from) &&
           argument_to_date(run, node, 1, given, &to) &&
           (datum_check_zones(run, from.when, to.when) || blame_source(run, node)) &&
           datum_set_number(out, decimal_of(whole_days_between(from, to)));
}

/* Takes from the front of `text` all the characters that are in `set`. */
static span take_run(span *text, const char *set)
{
    span taken = {text->bytes, 0};
    while (taken.length < text->length && text->bytes[taken.length] &&
           strchr(set, text->bytes[taken.length]))
        taken.length++;
    *text = (span){text->bytes + taken.length, text->length - taken.length};
    return taken;
}

static bool take_amount(span *text, decimal *amount)
{
    const char *start = text->bytes;
    size_t digits = take_run(text, "0123456789").length;
    size_t points = take_run(text, ".").length;
    digits += take_run(text, "0123456789").length;
    return digits && points <= 1 && decimal_parse(span_between(start, text->bytes), amount);
}

static bool take_unit(span *text, decimal *microseconds)
{
    static const struct {
        const char *name;
        decimal microseconds;
    } units[] = {
        {"d", {864, 8}}, {"h", {36, 8}}, {"m", {6, 7}},   {"s", {1, 6}},
        {"ms", {1, 3}},  {"us", {1, 0}}, {"ns", {1, -3}},
    };
    span name = take_run(text, "dhmnsu");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        *microseconds = units[i].microseconds;
        if (span_is(name, units[i].name))
            return true;
    }
    return false;
}

/* Reads a duration such as "-1h30m". A lone "0" needs no unit. */
static bool parse_duration(span text, decimal *microseconds)
{
    span sign = take_run(&text, "+-");
    decimal total = decimal_of(0);
    for (bool has_more = !span_is(text, "0"); has_more; has_more = text.length > 0) {
        decimal amount;
        decimal unit;
        if (!take_amount(&text, &amount) || !take_unit(&text, &unit) ||
            !decimal_multiply(amount, unit, &amount) || !decimal_add(total, amount, &total))
            return false;
    }
    if (sign.length > 1 || decimal_compare(total, decimal_of(LONGEST_DURATION)) > 0)
        return false;
    *microseconds = span_is(sign, "-") ? decimal_negated(total) : total;
    return true;
}

static bool is_whole(decimal number)
{
    return decimal_compare(decimal_truncated(number), number) == 0;
}

static nanosecond_count count_of(decimal whole)
{
    whole = decimal_truncated(whole);
    for (; whole.exponent > 0; whole.exponent--)
        whole.coefficient *= 10;
    return whole.coefficient;
}

static bool call_duration(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    decimal microseconds;
    if (!run_spend(run, given->text.length))
        return false;
    if (!parse_duration(given->text, &microseconds))
        return run_fail(run, given, NOT_A_DURATION, datum_show(given).text);
    if (!is_whole(microseconds))
        errata_note(&run->errata, ERRATUM_NANOSECONDS);
    decimal nanoseconds = {microseconds.coefficient, microseconds.exponent + 3};
    if (!is_whole(nanoseconds))
        return run_fail(run, given, "%s is finer than a nanosecond; round it",
                        datum_show(given).text);
    return datum_set_duration(out, count_of(nanoseconds));
}

static bool check_duration(expr *node, span text, expr_compiler *compiler)
{
    (void)node;
    decimal microseconds;
    return parse_duration(text, &microseconds) ||
           fault_set(compiler->error, NOT_A_DURATION, text_quote(text).text);
}

const expr_function time_functions[] = {
    {"date", "date(text)", 1, {ANY_KIND}, .call = call_date, .check_text = check_date_text},
    {"timestamp",
     "timestamp(text)",
     1,
     {ANY_KIND},
     .call = call_timestamp,
     .check_text = check_date_text},
    {"duration",
     "duration('36h')",
     1,
     {DATUM_TEXT},
     .call = call_duration,
     .check_text = check_duration},
    {"days_between",
     "days_between(from, to)",
     2,
     {ANY_KIND},
     .call = call_days_between,
     .check_text = check_date_text},
    {0},
};
