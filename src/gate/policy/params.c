#include "gate/policy/params.h"

#include "formats/json_reader.h"
#include "gate/policy/expressions.h"
#include "model/id.h"
#include "model/show.h"

const char *param_type_name(param_type type)
{
    static const char *const names[] = {
        [PARAM_FIELD] = "a field name",
        [PARAM_FIELDS] = "a list of field names",
        [PARAM_FIELD_OR_FIELDS] = "a field name or a list of them",
        [PARAM_NUMBER] = "a number",
        [PARAM_FLAG] = "true or false",
        [PARAM_PATTERN] = "a regular expression",
        [PARAM_VALUES] = "a list of values",
        [PARAM_LABELS] = "a list of words",
        [PARAM_SCOPE] = "text such as \"tasks[]\"",
        [PARAM_ITEMS] = "the name of a list",
        [PARAM_EXPRESSION] = "an expression",
        [PARAM_TEXT] = "text",
        [PARAM_FILE] = "a file name",
        [PARAM_TABLE] = "a table",
        [PARAM_SCHEMA] = "a JSON Schema, as a table or as JSON text",
    };
    return names[type];
}

bool params_know(const param_spec *specs, suggestion *hint)
{
    for (const param_spec *spec = specs; spec->name; spec++)
        if (span_is(hint->typed, spec->name))
            return true;
    for (const param_spec *spec = specs; spec->name; spec++)
        suggestion_offer(hint, span_of(spec->name));
    return false;
}

static bool wrong_type(settings_reader *in, const param_spec *spec, const value *found)
{
    return settings_wrong_type(in, spec->name, found, param_type_name(spec->type));
}

static bool wrong_entry(settings_reader *in, const param_spec *spec, const value *entry)
{
    return settings_fail(in, entry, "%s must be %s, but holds %s", spec->name,
                         param_type_name(spec->type), value_describe(entry).text);
}

static bool compile_field(settings_reader *in, const param_spec *spec, const value *name,
                          selector *field)
{
    if (name->kind != VALUE_TEXT)
        return wrong_type(in, spec, name);
    if (selector_parse_field(value_span(name), in->pool, field, in->error))
        return true;
    fault_add_context(in->error, "bad field name %s", value_show(name).text);
    return settings_point_at(in, name);
}

bool params_compile_scope(settings_reader *in, const param_spec *spec, const value *given,
                          selector *scope)
{
    if (given->kind != VALUE_TEXT)
        return wrong_type(in, spec, given);
    if (selector_parse_scope(value_span(given), in->pool, scope, in->error))
        return true;
    fault_add_context(in->error, "bad %s %s", spec->name, value_show(given).text);
    return settings_point_at(in, given);
}

static bool compile_fields(settings_reader *in, const param_spec *spec, param *result)
{
    const value *given = result->given;
    bool is_list = given->kind == VALUE_LIST;
    size_t count = is_list ? value_length(given) : 1;
    if (spec->type == PARAM_FIELDS ? !is_list : count == 0)
        return is_list ? settings_fail(in, given, "%s must name at least one field", spec->name)
                       : wrong_type(in, spec, given);
    selector *fields = arena_zeroed(in->pool, count, sizeof *fields);
    if (!fields)
        return fault_out_of_memory(in->error);
    result->fields = (field_list){fields, count};
    if (!is_list)
        return compile_field(in, spec, given, fields);
    for (size_t i = 0; i < count; i++) {
        const value *name = value_item(given, i);
        /* An empty name means the node itself, which is always present. In a list it is a slip. */
        if (name->kind != VALUE_TEXT || value_length(name) == 0)
            return wrong_entry(in, spec, name);
        if (!compile_field(in, spec, name, &fields[i]))
            return false;
    }
    return true;
}

static bool compile_number(settings_reader *in, const param_spec *spec, param *result)
{
    if (result->given->kind != VALUE_NUMBER)
        return wrong_type(in, spec, result->given);
    return decimal_parse(value_span(result->given), &result->number) ||
           settings_fail(in, result->given, TOO_MANY_DIGITS("%s"), spec->name);
}

static bool compile_flag(settings_reader *in, const param_spec *spec, param *result)
{
    result->flag = result->given->kind == VALUE_TRUE;
    return result->flag || result->given->kind == VALUE_FALSE ||
           wrong_type(in, spec, result->given);
}

static bool compile_pattern(settings_reader *in, const param_spec *spec, param *result)
{
    if (result->given->kind != VALUE_TEXT)
        return wrong_type(in, spec, result->given);
    result->pattern = regex_compile(value_span(result->given), in->pool, in->error);
    if (result->pattern)
        return true;
    fault_add_context(in->error, "bad pattern /%s/", value_show_bare(result->given).text);
    return settings_point_at(in, result->given);
}

static bool fill_set(settings_reader *in, const param_spec *spec, param *result, buffer *work)
{
    bool of_labels = spec->type == PARAM_LABELS;
    size_t count = value_length(result->given);
    if (of_labels ? !hash_map_init(&result->labels, in->pool, count)
                  : !value_map_init(&result->values, in->pool, count))
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < count; i++) {
        const value *entry = value_item(result->given, i);
        if (of_labels && !value_is_id(entry))
            return wrong_entry(in, spec, entry);
        const void **slot = of_labels ? hash_map_slot(&result->labels, label_text(entry, work))
                                      : value_map_slot(&result->values, entry, work);
        if (!slot || work->failed)
            return fault_out_of_memory(in->error);
        *slot = entry;
    }
    return true;
}

static bool compile_set(settings_reader *in, const param_spec *spec, param *result)
{
    if (result->given->kind != VALUE_LIST)
        return wrong_type(in, spec, result->given);
    buffer work = {0};
    bool ok = fill_set(in, spec, result, &work);
    buffer_free(&work);
    return ok;
}

static bool compile_given(settings_reader *in, const param_spec *spec, param *result)
{
    switch (spec->type) {
    case PARAM_FIELD:
        return compile_field(in, spec, result->given, &result->field);
    case PARAM_FIELDS:
    case PARAM_FIELD_OR_FIELDS:
        return compile_fields(in, spec, result);
    case PARAM_NUMBER:
        return compile_number(in, spec, result);
    case PARAM_FLAG:
        return compile_flag(in, spec, result);
    case PARAM_PATTERN:
        return compile_pattern(in, spec, result);
    case PARAM_VALUES:
    case PARAM_LABELS:
        return compile_set(in, spec, result);
    case PARAM_SCOPE:
    case PARAM_ITEMS:
        return params_compile_scope(in, spec, result->given, &result->field);
    case PARAM_EXPRESSION:
        return settings_expression(in, spec->name, result->given, &result->expression);
    case PARAM_TEXT:
    case PARAM_FILE:
    case PARAM_TABLE:
        return result->given->kind == (spec->type == PARAM_TABLE ? VALUE_OBJECT : VALUE_TEXT) ||
               wrong_type(in, spec, result->given);
    case PARAM_SCHEMA:
        return true;
    }
    return fault_set(in->error, "%s has an unknown type", spec->name);
}

static bool use_fallback(settings_reader *in, const param_spec *spec, param *result)
{
    value *fallback = arena_alloc(in->pool, sizeof *fallback);
    if (!fallback)
        return fault_out_of_memory(in->error);
    result->given = fallback;
    return json_read(span_of(spec->fallback), LIMIT_DEPTH, in->pool, fallback, in->error);
}

static bool compile_one(settings_reader *in, const param_spec *spec, const value *owner,
                        param *result)
{
    if (!result->given && spec->required)
        return settings_fail(in, owner, "params needs '%s', %s", spec->name,
                             param_type_name(spec->type));
    if (!result->given && spec->fallback && !use_fallback(in, spec, result))
        return false;
    return !result->given || compile_given(in, spec, result);
}

param *params_compile(settings_reader *in, const param_spec *specs, const value *given,
                      const value *owner)
{
    size_t count = 0;
    while (specs && specs[count].name)
        count++;
    param *params = arena_zeroed(in->pool, count + 1, sizeof *params);
    if (!params) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    params[count].given = given;
    for (size_t i = 0; i < count; i++) {
        params[i].given = value_get(given, span_of(specs[i].name));
        if (!compile_one(in, &specs[i], given ? given : owner, &params[i]))
            return NULL;
    }
    return params;
}
