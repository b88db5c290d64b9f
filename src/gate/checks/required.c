/* The check `required`: fields are there, and if the rule asks, filled in. */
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

/* Whether the field is the member at index `place`. Documents mostly give their fields in the order
 * of the policy, so this spares most searches. */
static bool is_at_own_place(const selector *field, const value *node, size_t place)
{
    return field->count == 1 && node->kind == VALUE_OBJECT && place < value_length(node) &&
           span_equals(value_span(value_key_at(node, place)), field->steps[0].key);
}

static bool lacks_any(const value *node, field_list fields)
{
    for (size_t i = 0; i < fields.count; i++)
        if (!is_at_own_place(&fields.each[i], node, i) && !selector_get(&fields.each[i], node))
            return true;
    return false;
}

/* The ways in which a field can be absent, in the order in which a message tells them. */
typedef enum { ABSENT_CELL, ABSENT_COLUMN, ABSENT_KEY } absence;

static absence absence_of(const sheet_field *found)
{
    if (found->home == FIELD_UNMAPPED)
        return ABSENT_KEY;
    return found->has_cell ? ABSENT_CELL : ABSENT_COLUMN;
}

/* Lists the fields that are absent in one way, and returns how many there are. */
static size_t list_absent(const value *node, field_list fields, absence way, check_context *context)
{
    buffer *message = context->message;
    listing names = {.out = message, .separator = ", "};
    for (const selector *field = fields.each; field < fields.each + fields.count; field++) {
        sheet_field found = check_find_field(context, node, field);
        if (selector_get(field, node) || absence_of(&found) != way)
            continue;
        if (message->length == 0)
            check_blame_absent(context, node, field);
        if (names.count == 0)
            buffer_printf(message, "%s%s", message->length ? "; " : "",
                          way == ABSENT_KEY ? "missing " : "");
        if (!listing_next(&names))
            continue;
        if (way == ABSENT_COLUMN)
            wording_add_lack(message, &found);
        else
            buffer_add_string(message, check_field_name(context, field).text);
    }
    listing_finish(&names);
    return names.count;
}

static void report_missing(const value *node, field_list fields, check_context *context)
{
    context->is_about_shape = true;
    for (absence way = ABSENT_CELL; way <= ABSENT_KEY; way++) {
        size_t count = list_absent(node, fields, way, context);
        if (count && node->kind != VALUE_OBJECT)
            check_not_ok(context, NULL, ": this is %s, not an object", value_kind_name(node));
        else if (count && way == ABSENT_CELL)
            check_not_ok(context, NULL, " %s blank, and must be filled in",
                         count > 1 ? "are" : "is");
        else if (count)
            buffer_add_string(
                context->message,
                wording_advice(context->plain, count > 1 ? "; add them" : "; add it"));
    }
}

static void report_gap(check_context *context, const selector *field, const value *found)
{
    bool is_first = context->message->length == 0;
    check_not_ok(context, is_first ? found : NULL, "%s%s is ", is_first ? "" : "; ",
                 check_field_name(context, field).text);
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
    if (lacks_any(node, params[FIELDS].fields))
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
