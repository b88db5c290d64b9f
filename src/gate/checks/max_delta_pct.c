/* The check `max_delta_pct`: a number is within a percentage of another. */
#include "gate/checks/checks.h"

#include "model/show.h"

enum { FIELD, BASELINE, MAX_PCT };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [BASELINE] = {"baseline", PARAM_FIELD, .required = true},
    [MAX_PCT] = {"max_pct", PARAM_NUMBER, .required = true},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s is within %s%% of %s", params[FIELD].field.name,
                  value_show(params[MAX_PCT].given).text, params[BASELINE].field.name);
}

/* Turns the limit into an amount. To work out the percentage of the change instead would need an
 * inexact division. */
static bool allowed_change(decimal baseline, decimal percent, decimal *amount)
{
    percent.exponent -= 2;
    return decimal_multiply(decimal_abs(baseline), percent, amount);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *field = &params[FIELD].field;
    const selector *baseline = &params[BASELINE].field;
    const value *now = selector_get(field, node);
    const value *before = selector_get(baseline, node);
    if (!now || !before)
        return check_missing(context, now ? baseline : field);
    decimal current;
    decimal base;
    if (!check_number(context, field->name, now, &current) ||
        !check_number(context, baseline->name, before, &base))
        return OUTCOME_ERROR;
    if (base.coefficient == 0)
        return check_not_ok(context, before, "%s is zero, so no change has a percentage",
                            check_field_name(context, baseline).text);
    decimal change;
    decimal allowed;
    if (!decimal_add(current, decimal_negated(base), &change) ||
        !allowed_change(base, params[MAX_PCT].number, &allowed))
        return check_error(context, now, TOO_MANY_DIGITS("the exact change"));
    if (decimal_compare(decimal_abs(change), allowed) <= 0)
        return OUTCOME_OK;
    const reading *plain = context->plain;
    check_not_ok(context, now, plain ? "%s is %s, which is %s %s " : "%s=%s is %s %s ",
                 check_field_name(context, field).text,
                 wording_written(plain, now, wording_figure).text,
                 wording_figure(plain, decimal_abs(change)).text,
                 change.coefficient < 0 ? "below" : "above");
    return check_not_ok(context, now, "%s%s%s; the limit of %s%% allows %s",
                        check_field_name(context, baseline).text, plain ? ", " : "=",
                        wording_written(plain, before, wording_figure).text,
                        value_show(params[MAX_PCT].given).text,
                        wording_figure(plain, decimal_trimmed(allowed)).text);
}

const check_spec max_delta_pct_check = {
    .name = "max_delta_pct",
    .summary = "the number is within a percentage of its baseline, either way",
    .params = specs,
    .describe = describe,
    .run = run,
};
