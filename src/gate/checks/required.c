#include "gate/checks/checks.h"

#include "model/show.h"

enum { FIELDS };

static const param_spec specs[] = {
    [FIELDS] = {"fields", PARAM_FIELDS, .required = true},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_add_string(out, params[FIELDS].fields.count ? "has " : "no field is required");
    add_field_names(out, params[FIELDS].fields, ", ");
}

/* Documents mostly give the fields in the order in which the policy lists them. */
static bool is_at_own_place(const selector *field, const value *node, size_t place)
{
    return field->count == 1 && node->kind == VALUE_OBJECT && place < value_length(node) &&
           span_equals(value_span(value_key_at(node, place)), field->steps[0].key);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    field_list fields = params[FIELDS].fields;
    listing missing = {.out = context->message, .separator = ", "};
    for (size_t i = 0; i < fields.count; i++) {
        if (is_at_own_place(&fields.each[i], node, i) || selector_get(&fields.each[i], node))
            continue;
        if (missing.count == 0)
            buffer_add_string(context->message, "missing ");
        if (listing_next(&missing))
            buffer_add_string(context->message, fields.each[i].name);
    }
    if (missing.count == 0)
        return OUTCOME_OK;
    listing_finish(&missing);
    if (node->kind != VALUE_OBJECT)
        return check_not_ok(context, NULL, ": this is %s, not an object", value_kind_name(node));
    return OUTCOME_NOT_OK;
}

const check_spec required_check = {
    .name = "required",
    .summary = "every field is present; null counts as present",
    .params = specs,
    .describe = describe,
    .run = run,
};
