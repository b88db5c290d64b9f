/* The check `enum`: a value is one of those that the rule lists. */
#include "gate/checks/checks.h"

#include "model/show.h"

enum { FIELD, ALLOWED };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [ALLOWED] = {"allowed", PARAM_VALUES, .required = true},
    {0},
};

static void add_allowed(buffer *out, const value *allowed)
{
    listing choices = {.out = out, .separator = ", "};
    while (choices.count < value_length(allowed) && listing_next(&choices))
        buffer_add_string(out, value_show(value_item(allowed, choices.count - 1)).text);
    choices.count = value_length(allowed);
    listing_finish(&choices);
    if (choices.count == 0)
        buffer_add_string(out, "an empty list");
}

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s is one of ", params[FIELD].field.name);
    add_allowed(out, params[ALLOWED].given);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *field = &params[FIELD].field;
    const value *found = selector_get(field, node);
    if (!found)
        return check_missing(context, field);
    if (value_map_get(&params[ALLOWED].values, found, &context->work))
        return OUTCOME_OK;
    check_not_ok(context, found,
                 context->plain ? "%s is %s, and must be one of " : "%s=%s is not one of ",
                 check_field_name(context, field).text, value_show(found).text);
    add_allowed(context->message, params[ALLOWED].given);
    return OUTCOME_NOT_OK;
}

const check_spec enum_check = {
    .name = "enum",
    .summary = "the value is one of those allowed",
    .params = specs,
    .describe = describe,
    .run = run,
};
