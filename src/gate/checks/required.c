#include "gate/checks/checks.h"

#include "model/misfit.h"
#include "model/placeholder.h"
#include "model/show.h"

enum { FIELDS, NONBLANK, FILLED };

static const param_spec specs[] = {
    [FIELDS] = {"fields", PARAM_FIELDS, .required = true},
    [NONBLANK] = {"nonblank", PARAM_FIELDS, .required = false},
    [FILLED] = {"filled", PARAM_FIELDS, .required = false},
    {0},
};

static void describe_contents(buffer *out, const char *words, field_list fields)
{
    buffer_add_string(out, fields.count ? words : "");
    add_field_names(out, fields, ", ");
}

static void describe(const param *params, buffer *out)
{
    buffer_add_string(out, params[FIELDS].fields.count ? "has " : "no field is required");
    add_field_names(out, params[FIELDS].fields, ", ");
    describe_contents(out, "; no blank for ", params[NONBLANK].fields);
    describe_contents(out, "; no blank or placeholder for ", params[FILLED].fields);
}

/* Documents mostly give the fields in the order in which the policy lists them. */
static bool is_at_own_place(const selector *field, const value *node, size_t place)
{
    return field->count == 1 && node->kind == VALUE_OBJECT && place < value_length(node) &&
           span_equals(value_span(value_key_at(node, place)), field->steps[0].key);
}

static void report_missing(const value *node, field_list fields, check_context *context)
{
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
        return;
    listing_finish(&missing);
    context->is_about_shape = true;
    if (node->kind != VALUE_OBJECT)
        check_not_ok(context, NULL, ": this is %s, not an object", value_kind_name(node));
}

static void report_gap(check_context *context, const selector *field, const value *found)
{
    bool is_first = context->message->length == 0;
    check_not_ok(context, is_first ? found : NULL, "%s%s is ", is_first ? "" : "; ", field->name);
    if (found->kind != VALUE_TEXT)
        buffer_printf(context->message, "%s, and must be text", value_describe(found).text);
    else if (value_is_empty(found))
        buffer_add_string(context->message, "blank, and must be filled in");
    else
        buffer_printf(context->message, "the placeholder %s, and must be filled in",
                      value_show(found).text);
}

/* Reports each of the fields that is there, and is neither a number nor text that says something.
 */
static void report_gaps(const value *node, field_list fields, bool (*says_nothing)(span text),
                        check_context *context)
{
    for (size_t i = 0; i < fields.count; i++) {
        const value *found = selector_get(&fields.each[i], node);
        if (found && found->kind != VALUE_NUMBER &&
            (found->kind != VALUE_TEXT || says_nothing(value_span(found))))
            report_gap(context, &fields.each[i], found);
        const value *blocker = found ? NULL : misfit_before_field(&fields.each[i], node);
        if (blocker && context->message->length == 0)
            check_no_object(context, &fields.each[i], blocker);
    }
}

static outcome run(const value *node, const param *params, check_context *context)
{
    report_missing(node, params[FIELDS].fields, context);
    report_gaps(node, params[NONBLANK].fields, text_is_blank, context);
    report_gaps(node, params[FILLED].fields, text_is_placeholder, context);
    if (context->message->failed)
        return check_out_of_memory(context);
    return context->message->length ? OUTCOME_NOT_OK : OUTCOME_OK;
}

const check_spec required_check = {
    .name = "required",
    .summary = "every field is present; null counts as present, unless it must be filled",
    .params = specs,
    .describe = describe,
    .run = run,
};
