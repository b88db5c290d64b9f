/* The check `date_order`: one date or time is not after another. */
#include "gate/checks/checks.h"

#include "base/date.h"
#include "model/show.h"

enum { EARLIER, LATER, STRICT };

static const param_spec specs[] = {
    [EARLIER] = {"earlier", PARAM_FIELD, .required = true},
    [LATER] = {"later", PARAM_FIELD, .required = true},
    [STRICT] = {"strict", PARAM_FLAG, .fallback = "false"},
    {0},
};

static const char *relation(const param *params)
{
    return params[STRICT].flag ? "<" : "<=";
}

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s %s %s", params[EARLIER].field.name, relation(params),
                  params[LATER].field.name);
}

static bool read_date(check_context *context, const selector *field, const value *found,
                      instant *date)
{
    *date = found->kind == VALUE_TEXT ? instant_parse(value_span(found)) : (instant){0};
    if (date->when.is_valid)
        return true;
    check_error(context, found, "%s is %s, not an ISO 8601 date; write a real day as YYYY-MM-DD",
                field->name, value_describe(found).text);
    return false;
}

static outcome report_plainly(check_context *context, const value *first, const value *second,
                              const param *params)
{
    return check_not_ok(context, second, "%s is %s, and must be %s %s, which is %s",
                        check_field_name(context, &params[LATER].field).text,
                        wording_date(context->plain, second).text,
                        params[STRICT].flag ? "after" : "on or after",
                        check_field_name(context, &params[EARLIER].field).text,
                        wording_date(context->plain, first).text);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *earlier = &params[EARLIER].field;
    const selector *later = &params[LATER].field;
    const value *first = selector_get(earlier, node);
    const value *second = selector_get(later, node);
    if (!first || !second)
        return check_missing(context, first ? later : earlier);
    instant from;
    instant to;
    if (!read_date(context, earlier, first, &from) || !read_date(context, later, second, &to))
        return OUTCOME_ERROR;
    if (from.when.has_zone != to.when.has_zone)
        return check_error(context, from.when.has_zone ? second : first,
                           "only one of %s=%s and %s=%s has a time zone; give both one, or neither",
                           earlier->name, value_show_bare(first).text, later->name,
                           value_show_bare(second).text);
    nanosecond_count gap = instant_since(to, from);
    bool is_unclear = gap == 0 && (from.is_too_fine || to.is_too_fine) &&
                      !span_equals(value_span(first), value_span(second));
    if (is_unclear || (gap != 0 && from.when.microseconds == to.when.microseconds))
        errata_note(&context->errata, ERRATUM_NANOSECONDS);
    if (is_unclear)
        return check_error(
            context, from.is_too_fine ? first : second,
            "%s and %s are less than a nanosecond apart; give at most nine digits of a second",
            earlier->name, later->name);
    if (gap >= params[STRICT].flag)
        return OUTCOME_OK;
    if (context->plain)
        return report_plainly(context, first, second, params);
    return check_not_ok(context, second, "%s=%s not %s %s=%s", earlier->name,
                        value_show_bare(first).text, relation(params), later->name,
                        value_show_bare(second).text);
}

const check_spec date_order_check = {
    .name = "date_order",
    .summary = "two ISO 8601 dates or times are in order",
    .params = specs,
    .describe = describe,
    .run = run,
};
