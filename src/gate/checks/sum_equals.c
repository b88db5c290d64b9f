/* The check `sum_equals`: a field, added up over a list, gives a stated total. */
#include "gate/checks/checks.h"

#include "model/show.h"

enum { ITEMS, FIELD, TOTAL, TOLERANCE };

static const param_spec specs[] = {
    [ITEMS] = {"items", PARAM_FIELD, .required = true},
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [TOTAL] = {"total", PARAM_FIELD, .required = true},
    [TOLERANCE] = {"tolerance", PARAM_NUMBER, .fallback = "0.01"},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s over %s adds up to %s", params[FIELD].field.name,
                  params[ITEMS].field.name, params[TOTAL].field.name);
}

static outcome report_absent_fields(const value *list, size_t first, const param *params,
                                    check_context *context)
{
    const selector *field = &params[FIELD].field;
    check_blame_absent(context, value_item(list, first), field);
    check_not_ok(context, NULL, "%s is missing from ", check_column_name(context, field).text);
    listing items = {.out = context->message, .separator = ", "};
    for (size_t i = first; i < value_length(list); i++)
        if (!selector_get(field, value_item(list, i)) && listing_next(&items))
            buffer_add_string(context->message,
                              wording_item(context->plain, params[ITEMS].field.name, list, i).text);
    listing_finish(&items);
    return check_not_ok(context, NULL, "%s",
                        wording_advice(context->plain, ", so the total cannot be checked"));
}

static outcome overflow(check_context *context, const value *at)
{
    return check_error(context, at, TOO_MANY_DIGITS("the exact sum"));
}

static outcome add_up(const value *list, const param *params, check_context *context, decimal *sum)
{
    const selector *field = &params[FIELD].field;
    for (size_t i = 0; i < value_length(list); i++) {
        const value *found = selector_get(field, value_item_in_turn(list, i));
        decimal number;
        if (!found)
            return report_absent_fields(list, i, params, context);
        if (!check_number(context, field->name, found, &number))
            return check_error(context, NULL, " (in %s[%zu])", params[ITEMS].field.name, i);
        if (!decimal_add(*sum, number, sum))
            return overflow(context, found);
    }
    return OUTCOME_OK;
}

static outcome report_plainly(decimal sum, const value *total, decimal miss, const param *params,
                              check_context *context)
{
    const reading *plain = context->plain;
    const selector *field = &params[FIELD].field;
    check_not_ok(context, total, "%s is %s, but ",
                 check_field_name(context, &params[TOTAL].field).text,
                 wording_written(plain, total, wording_figure).text);
    if (check_find_field(context, NULL, field).home == FIELD_UNMAPPED)
        check_not_ok(context, NULL, "%s over %s adds", field->name, params[ITEMS].field.name);
    else
        check_not_ok(context, NULL, "the lines under %s add",
                     check_column_name(context, field).text);
    check_not_ok(context, NULL, " up to %s (off by %s", wording_figure(plain, sum).text,
                 wording_figure(plain, miss).text);
    if (params[TOLERANCE].number.coefficient)
        check_not_ok(context, NULL, ", tolerance %s",
                     wording_written(plain, params[TOLERANCE].given, wording_number).text);
    return check_not_ok(context, NULL, ")");
}

static outcome compare(decimal sum, const value *total, const param *params, check_context *context)
{
    decimal stated;
    decimal difference;
    if (!check_number(context, params[TOTAL].field.name, total, &stated))
        return OUTCOME_ERROR;
    if (!decimal_add(sum, decimal_negated(stated), &difference))
        return overflow(context, total);
    if (decimal_compare(decimal_abs(difference), params[TOLERANCE].number) <= 0)
        return OUTCOME_OK;
    if (context->plain)
        return report_plainly(sum, total, decimal_abs(difference), params, context);
    return check_not_ok(
        context, total, "%s over %s adds up to %s, but %s=%s (off by %s, tolerance %s)",
        params[FIELD].field.name, params[ITEMS].field.name, decimal_show(sum).text,
        params[TOTAL].field.name, value_show(total).text,
        decimal_show(decimal_abs(difference)).text, value_show(params[TOLERANCE].given).text);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const value *list = selector_get(&params[ITEMS].field, node);
    const value *total = selector_get(&params[TOTAL].field, node);
    if (!value_is(list, VALUE_LIST))
        return check_no_list(context, &params[ITEMS].field, list);
    if (!total)
        return check_missing(context, &params[TOTAL].field);
    decimal sum = decimal_of(0);
    outcome added = add_up(list, params, context, &sum);
    return added == OUTCOME_OK ? compare(sum, total, params, context) : added;
}

const check_spec sum_equals_check = {
    .name = "sum_equals",
    .summary = "the field, added up over a list, equals the total",
    .params = specs,
    .describe = describe,
    .run = run,
};
