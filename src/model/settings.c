#include "model/settings.h"

#include "base/suggest.h"
#include "model/show.h"

static const attachment *parent_holding(const settings_reader *in, const value *given)
{
    size_t number = (size_t)given->offset >> SETTINGS_FILE_SHIFT;
    return number ? in->parents[number - 1] : NULL;
}

static span source_holding(const settings_reader *in, const value *given)
{
    const attachment *parent = parent_holding(in, given);
    return parent ? input_bytes(&parent->source) : in->source;
}

static size_t offset_in_file(const value *given)
{
    return (size_t)given->offset & ((1U << SETTINGS_FILE_SHIFT) - 1);
}

const char *settings_origin(const settings_reader *in, const value *given)
{
    const attachment *parent = parent_holding(in, given);
    return parent ? parent->name : "";
}

const char *settings_text_at(const settings_reader *in, const value *given)
{
    return source_holding(in, given).bytes + offset_in_file(given);
}

position settings_position(const settings_reader *in, const value *given)
{
    return position_at(source_holding(in, given), offset_in_file(given));
}

size_t settings_offset_in_first(const settings_reader *in, const value *given)
{
    size_t number = (size_t)given->offset >> SETTINGS_FILE_SHIFT;
    return number ? in->link_offsets[number - 1] : given->offset;
}

bool settings_fail(settings_reader *in, const value *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(in->error, (position){0}, format, arguments);
    va_end(arguments);
    return settings_point_at(in, at);
}

bool settings_point_at(settings_reader *in, const value *at)
{
    in->error->at = settings_position(in, at);
    if (parent_holding(in, at)) {
        attachment_blame(settings_origin(in, at), in->error);
        in->error->at = position_at(in->source, settings_offset_in_first(in, at));
    }
    return false;
}

bool settings_wrong_type(settings_reader *in, const char *name, const value *found,
                         const char *expected)
{
    return settings_fail(in, found, "%s must be %s, but is %s", name, expected,
                         found->kind == VALUE_OBJECT ? "a table" : value_describe(found).text);
}

static bool find_name(span wanted, const char *const *names, size_t *index, suggestion *hint)
{
    for (*index = 0; names[*index]; ++*index)
        if (span_is(wanted, names[*index]))
            return true;
    *hint = (suggestion){.typed = wanted};
    for (; *names; names++)
        suggestion_offer(hint, span_of(*names));
    return false;
}

bool settings_check_keys(settings_reader *in, const char *owner, const value *members,
                         const char *const *keys)
{
    if (!members)
        return true;
    if (members->kind != VALUE_OBJECT)
        return settings_wrong_type(in, owner, members, "a table");
    for (size_t i = 0; i < value_length(members); i++) {
        const value *key = value_key_at(members, i);
        size_t index;
        suggestion hint;
        if (!find_name(value_span(key), keys, &index, &hint))
            return settings_fail(in, key, "%s has no key %s%s", owner, value_show(key).text,
                                 suggestion_or_choices(&hint).text);
    }
    return true;
}

bool settings_name(settings_reader *in, const value *members, const char *key, span *name)
{
    const value *found = value_get(members, span_of(key));
    if (!found)
        return settings_fail(in, members, "%s is missing; add %s = \"...\"", key, key);
    if (found->kind != VALUE_TEXT)
        return settings_wrong_type(in, key, found, "text in quotes");
    if (value_is_empty(found))
        return settings_fail(in, found, "%s must not be blank", key);
    *name = value_span(found);
    return true;
}

bool settings_note(settings_reader *in, const value *members, const char *key, span *note)
{
    const value *found = value_get(members, span_of(key));
    if (value_is(found, VALUE_TEXT) || value_is(found, VALUE_NUMBER))
        *note = value_span(found);
    else if (found)
        return settings_wrong_type(in, key, found, "text or a number");
    return true;
}

bool settings_flag(settings_reader *in, const value *members, const char *key, bool *flag)
{
    const value *found = value_get(members, span_of(key));
    if (value_is(found, VALUE_TRUE) || value_is(found, VALUE_FALSE))
        *flag = found->kind == VALUE_TRUE;
    else if (found)
        return settings_wrong_type(in, key, found, "true or false");
    return true;
}

bool settings_day(settings_reader *in, const value *members, const char *key, moment *day)
{
    const value *found = value_get(members, span_of(key));
    if (!found)
        return true;
    *day = found->kind == VALUE_TEXT ? moment_parse_plain_day(value_span(found)) : (moment){0};
    return day->is_valid || settings_wrong_type(in, key, found, "a date such as 2027-03-31");
}

bool settings_choice(settings_reader *in, const value *members, const char *key,
                     const char *const *choices, size_t *chosen)
{
    span name = {0};
    suggestion hint;
    if (!settings_name(in, members, key, &name))
        return false;
    return find_name(name, choices, chosen, &hint) ||
           settings_fail(in, value_get(members, span_of(key)), "unknown %s %s%s", key,
                         text_quote(name).text, suggestion_or_choices(&hint).text);
}
