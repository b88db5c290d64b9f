#include "gate/policy/closed_vars.h"

#include "base/suggest.h"
#include "model/show.h"

/* Whether the policy file `origin` declared this key. A key that a child sets again keeps the
 * position of the parent's, so only a new key comes from another file. */
static bool is_declared(const settings_reader *in, const value *key, const char *origin)
{
    return strcmp(settings_origin(in, key), origin) == 0;
}

static bool refuse_key(settings_reader *in, const value *table, const value *key,
                       const char *origin)
{
    suggestion hint = {.typed = value_span(key)};
    for (size_t i = 0; i < value_length(table); i++)
        if (is_declared(in, value_key_at(table, i), origin))
            suggestion_offer(&hint, value_span(value_key_at(table, i)));
    return settings_fail(in, key, "[vars]: no rule reads %s%s", value_show(key).text,
                         suggestion_or_choices(&hint).text);
}

/* Refuses a key that a child adds to a table of vars. If the parent left the table empty, it is
 * there for a child to fill, and any key is allowed. */
static bool check_table(settings_reader *in, const value *table, const char *origin)
{
    if (value_is_empty(table) || !is_declared(in, value_key_at(table, 0), origin))
        return true;
    for (size_t i = 0; i < value_length(table); i++)
        if (!is_declared(in, value_key_at(table, i), origin))
            return refuse_key(in, table, value_key_at(table, i), origin);
    return true;
}

static const char *kind_in_words(const value *given)
{
    switch (given->kind) {
    case VALUE_TEXT:
        return "text or a date";
    case VALUE_NUMBER:
        return "a number";
    case VALUE_LIST:
        return "a list";
    case VALUE_OBJECT:
        return "a table";
    default:
        return "true or false";
    }
}

bool closed_vars_check_kinds(settings_reader *in, const value *parent, const value *own)
{
    const value *vars = value_get(own, SPAN("vars"));
    if (!value_is(value_get(value_get(parent, SPAN("policy")), SPAN("closed_vars")), VALUE_TRUE))
        return true;
    for (size_t i = 0; value_is(vars, VALUE_OBJECT) && i < value_length(vars); i++) {
        span key = value_span(value_key_at(vars, i));
        const value *declared = value_get(value_get(parent, SPAN("vars")), key);
        const value *given = value_member_at(vars, i);
        if (declared && strcmp(kind_in_words(declared), kind_in_words(given)) != 0)
            return settings_wrong_type(in, text_show(key).text, given, kind_in_words(declared));
    }
    return true;
}

bool closed_vars_check(settings_reader *in, const value *root)
{
    const value *closing = value_get(value_get(root, SPAN("policy")), SPAN("closed_vars"));
    const value *vars = value_get(root, SPAN("vars"));
    if (!value_is(closing, VALUE_TRUE) || !vars)
        return true;
    const char *origin = settings_origin(in, closing);
    for (size_t i = 0; i < value_length(vars); i++) {
        const value *key = value_key_at(vars, i);
        const value *given = value_member_at(vars, i);
        if (!is_declared(in, key, origin) &&
            !names_have_span(&in->expressions->vars_read, value_span(key)))
            return refuse_key(in, vars, key, origin);
        if (given->kind == VALUE_OBJECT && !check_table(in, given, origin))
            return false;
    }
    return true;
}
