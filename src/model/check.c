#include "model/check.h"

#include "model/show.h"

#include <stdio.h>

outcome check_not_ok(check_context *context, const value *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(context->message, format, arguments);
    va_end(arguments);
    context->at = at ? at : context->at;
    return OUTCOME_NOT_OK;
}

outcome check_error(check_context *context, const value *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(context->message, format, arguments);
    va_end(arguments);
    context->at = at ? at : context->at;
    return OUTCOME_ERROR;
}

outcome check_out_of_memory(check_context *context)
{
    context->give_up = true;
    buffer_clear(context->message);
    return check_error(context, NULL, OUT_OF_MEMORY);
}

/* The key of a field that has one step, as every field of a sheet does. Otherwise no bytes. */
static span only_key(const selector *field)
{
    return field->count == 1 ? field->steps[0].key : (span){0};
}

sheet_field check_find_field(const check_context *context, const value *holder,
                             const selector *field)
{
    span key = only_key(field);
    return key.bytes ? wording_find_field(context->plain, holder, key) : (sheet_field){0};
}

static phrase name_in(const check_context *context, const value *holder, const selector *field)
{
    if (check_find_field(context, holder, field).home != FIELD_UNMAPPED)
        return wording_field(context->plain, holder, only_key(field));
    phrase name;
    snprintf(name.text, sizeof name.text, "%s", field->name);
    return name;
}

phrase check_field_name(const check_context *context, const selector *field)
{
    return name_in(context, context->node, field);
}

phrase check_column_name(const check_context *context, const selector *field)
{
    return name_in(context, NULL, field);
}

void check_blame_absent(check_context *context, const value *holder, const selector *field)
{
    context->at = holder;
    context->absent = only_key(field);
}

sheet_field check_absent_field(const check_context *context)
{
    return context->absent.bytes
               ? wording_find_field(context->document, context->at, context->absent)
               : (sheet_field){0};
}

outcome check_missing(check_context *context, const selector *field)
{
    context->is_about_shape = true;
    check_blame_absent(context, context->node, field);
    sheet_field found = check_find_field(context, context->node, field);
    if (found.home == FIELD_UNMAPPED)
        return check_not_ok(context, NULL, "%s is missing%s", field->name,
                            wording_advice(context->plain, "; add it"));
    if (found.has_cell)
        return check_not_ok(context, NULL, "%s is blank, and must be filled in",
                            check_field_name(context, field).text);
    wording_add_lack(context->message, &found);
    return check_not_ok(context, NULL, "; add one");
}

outcome check_no_list(check_context *context, const selector *field, const value *found)
{
    if (!found)
        return check_missing(context, field);
    context->is_about_shape = true;
    return check_not_ok(context, found, "%s is %s, not a list", field->name,
                        value_describe(found).text);
}

outcome check_no_object(check_context *context, const selector *field, const value *found)
{
    context->is_about_shape = true;
    return check_not_ok(context, found, "%s cannot be read from %s, which is no object",
                        field->name, value_describe(found).text);
}

bool check_number(check_context *context, const char *name, const value *node, decimal *number)
{
    if (!value_is(node, VALUE_NUMBER)) {
        context->is_about_shape = true;
        check_error(context, node, "%s is %s, not a number%s", name, value_describe(node).text,
                    value_is(node, VALUE_TEXT) ? "; write digits, without quotes" : "");
        return false;
    }
    if (decimal_parse(value_span(node), number))
        return true;
    check_error(context, node, TOO_MANY_DIGITS("%s"), name);
    return false;
}
