#include "model/check.h"

#include "model/show.h"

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

outcome check_missing(check_context *context, const selector *field)
{
    context->is_about_shape = true;
    return check_not_ok(context, NULL, "%s is missing", field->name);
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
