/* The check `ratio`: the quotient of two expressions lies within bounds. */
#include "gate/checks/checks.h"

#include "gate/expr/expr.h"
#include "model/show.h"

enum { DIVIDEND, DIVISOR, LOWEST, HIGHEST, SAYING, NAMING };

static const param_spec specs[] = {
    [DIVIDEND] = {"of", PARAM_EXPRESSION, .required = true},
    [DIVISOR] = {"to", PARAM_EXPRESSION, .required = true},
    [LOWEST] = {"min", PARAM_NUMBER, .required = false},
    [HIGHEST] = {"max", PARAM_NUMBER, .required = false},
    [SAYING] = {"saying", PARAM_TEXT, .fallback = "\"the ratio\""},
    [NAMING] = {"naming", PARAM_EXPRESSION, .required = false},
    {0},
};

static bool prepare(param *params, check_setup *setup)
{
    const param *min = &params[LOWEST];
    const param *max = &params[HIGHEST];
    if (!min->given && !max->given)
        return fault_set(setup->error, "ratio has no bound; give min, max or both");
    return !min->given || !max->given || decimal_compare(min->number, max->number) <= 0 ||
           fault_set(setup->error, "min is above max, so nothing could pass; swap them");
}

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s is ", value_show_bare(params[SAYING].given).text);
    check_add_bounds(out, &params[LOWEST], &params[HIGHEST]);
}

static outcome name_causes(const param *naming, check_context *context)
{
    if (!naming->given || expr_add_listing(naming->expression, context->node, context->where,
                                           context->expressions, "; because of ", context->message))
        return OUTCOME_NOT_OK;
    buffer_clear(context->message);
    return check_expression_error(context, specs[NAMING].name);
}

/* Judges `part` over `whole`, which is positive. The quotient would be rounded, so the bounds are
 * multiplied by `whole` instead. */
static outcome judge(decimal part, decimal whole, const param *params, check_context *context)
{
    decimal least;
    decimal most;
    if (!decimal_multiply(params[LOWEST].number, whole, &least) ||
        !decimal_multiply(params[HIGHEST].number, whole, &most))
        return check_error(context, NULL, TOO_MANY_DIGITS("the bound"));
    decimal quotient = decimal_trimmed(decimal_rounded(decimal_divide(part, whole), 3));
    finding_measure measure = {.part = part, .whole = whole, .figure = quotient};
    const value *project = value_get(context->node, SPAN("project"));
    shown name = {""};
    if (context->node != context->root && value_is(project, VALUE_TEXT))
        name = value_show_bare(project);
    measure.group = span_of(name.text);
    if (!check_set_measure(context, measure, &params[LOWEST], &params[HIGHEST]))
        return check_out_of_memory(context);
    buffer_printf(context->message, "%s is %s / %s = %s, and must be ",
                  value_show_bare(params[SAYING].given).text, decimal_show(part).text,
                  decimal_show(whole).text, decimal_show(quotient).text);
    check_add_bounds(context->message, &params[LOWEST], &params[HIGHEST]);
    bool is_outside = (params[LOWEST].given && decimal_compare(part, least) < 0) ||
                      (params[HIGHEST].given && decimal_compare(part, most) > 0);
    return is_outside ? name_causes(&params[NAMING], context) : OUTCOME_OK;
}

static outcome run(const value *node, const param *params, check_context *context)
{
    decimal terms[2];
    for (size_t i = DIVIDEND; i <= DIVISOR; i++)
        if (!expr_number(params[i].expression, node, context->where, context->expressions,
                         &terms[i]))
            return check_expression_error(context, specs[i].name);
    if (terms[DIVISOR].coefficient > 0)
        return judge(terms[DIVIDEND], terms[DIVISOR], params, context);
    return check_not_ok(context, node, "%s has no value, since it would be %s / %s",
                        value_show_bare(params[SAYING].given).text,
                        decimal_show(terms[DIVIDEND]).text, decimal_show(terms[DIVISOR]).text);
}

const check_spec ratio_check = {
    .name = "ratio",
    .summary = "one number divided by another, positive one lies within the bounds",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
