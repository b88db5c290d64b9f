/* The check `nonempty`: a field is there and holds something. */
#include "gate/checks/checks.h"

enum { FIELD };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s is filled in", params[FIELD].field.name);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *field = &params[FIELD].field;
    const value *found = selector_get(field, node);
    if (!found)
        return check_missing(context, field);
    if (!value_is_empty(found))
        return OUTCOME_OK;
    return check_not_ok(context, found, "%s is %s%s", check_field_name(context, field).text,
                        found->kind == VALUE_NULL ? "null" : "empty",
                        wording_advice(context->plain, ", and must be filled in"));
}

const check_spec nonempty_check = {
    .name = "nonempty",
    .summary = "the field is not absent, null, blank text, or an empty list or object",
    .params = specs,
    .describe = describe,
    .run = run,
};
