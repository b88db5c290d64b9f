#include "gate/checks/checks.h"

#include "model/show.h"

enum { FIELD, LOWEST, HIGHEST };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [LOWEST] = {"min", PARAM_NUMBER, .required = false},
    [HIGHEST] = {"max", PARAM_NUMBER, .required = false},
    {0},
};

static bool prepare(param *params, check_setup *setup)
{
    fault *error = setup->error;
    const param *min = &params[LOWEST];
    const param *max = &params[HIGHEST];
    if (!min->given && !max->given)
        return fault_set(error, "range has no bound; give min, max or both");
    if (min->given && max->given && decimal_compare(min->number, max->number) > 0)
        return fault_set(error, "min %s is above max %s, so nothing could pass; swap them",
                         value_show(min->given).text, value_show(max->given).text);
    return true;
}

static void describe(const param *params, buffer *out)
{
    const value *min = params[LOWEST].given;
    const value *max = params[HIGHEST].given;
    buffer_printf(out, "%s is ", params[FIELD].field.name);
    if (min && max)
        buffer_printf(out, "from %s to %s", value_show(min).text, value_show(max).text);
    else
        buffer_printf(out, "at %s %s", min ? "least" : "most", value_show(min ? min : max).text);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *field = &params[FIELD].field;
    const value *found = selector_get(field, node);
    decimal number;
    if (!found)
        return check_missing(context, field);
    if (!check_number(context, field->name, found, &number))
        return OUTCOME_ERROR;
    if (params[LOWEST].given && decimal_compare(number, params[LOWEST].number) < 0)
        return check_not_ok(context, found, "%s=%s is below the minimum of %s", field->name,
                            value_show(found).text, value_show(params[LOWEST].given).text);
    if (params[HIGHEST].given && decimal_compare(number, params[HIGHEST].number) > 0)
        return check_not_ok(context, found, "%s=%s is above the maximum of %s", field->name,
                            value_show(found).text, value_show(params[HIGHEST].given).text);
    return OUTCOME_OK;
}

const check_spec range_check = {
    .name = "range",
    .summary = "the number lies within the bounds, which are inclusive",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
