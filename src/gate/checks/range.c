/* The check `range`: a number lies within bounds. */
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
    buffer_printf(out, "%s is ", params[FIELD].field.name);
    check_add_bounds(out, &params[LOWEST], &params[HIGHEST]);
}

/* Reports a number that lies beyond `bound`, which is LOWEST or HIGHEST. */
static outcome report_beyond(check_context *context, const value *found, const param *params,
                             size_t bound)
{
    const char *terse = bound == LOWEST ? "below the minimum" : "above the maximum";
    const char *plain = bound == LOWEST ? "least" : "most";
    return check_not_ok(
        context, found, context->plain ? "%s is %s, and must be at %s %s" : "%s=%s is %s of %s",
        check_field_name(context, &params[FIELD].field).text,
        wording_written(context->plain, found, wording_number).text, context->plain ? plain : terse,
        wording_written(context->plain, params[bound].given, wording_number).text);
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
        return report_beyond(context, found, params, LOWEST);
    if (params[HIGHEST].given && decimal_compare(number, params[HIGHEST].number) > 0)
        return report_beyond(context, found, params, HIGHEST);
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
