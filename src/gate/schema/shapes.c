/* The test and the description of each shape that a keyword's value can have. */
#include "gate/schema/keywords.h"

unsigned type_named(const value *name)
{
    static const struct {
        const char *name;
        unsigned bits;
    } types[] = {
        {"null", 1 << VALUE_NULL},     {"boolean", 1 << VALUE_FALSE | 1 << VALUE_TRUE},
        {"number", 1 << VALUE_NUMBER}, {"integer", TYPE_INTEGER},
        {"string", 1 << VALUE_TEXT},   {"array", 1 << VALUE_LIST},
        {"object", 1 << VALUE_OBJECT},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (value_is_text(name, types[i].name))
            return types[i].bits;
    return 0;
}

static bool is_anything(const value *given)
{
    return given != NULL;
}

static bool is_text(const value *given)
{
    return given->kind == VALUE_TEXT;
}

static bool is_flag(const value *given)
{
    return given->kind == VALUE_TRUE || given->kind == VALUE_FALSE;
}

static bool is_list(const value *given)
{
    return given->kind == VALUE_LIST;
}

static bool is_object(const value *given)
{
    return given->kind == VALUE_OBJECT;
}

static bool is_number(const value *given)
{
    return given->kind == VALUE_NUMBER;
}

static bool is_positive(const value *given)
{
    decimal number;
    return is_number(given) && decimal_parse(value_span(given), &number) && number.coefficient > 0;
}

static bool is_count(const value *given)
{
    return is_number(given) && decimal_is_written_whole(value_span(given)) &&
           decimal_compare_written(value_span(given), SPAN("0")) >= 0;
}

static bool has_only(const value *given, bool (*holds)(const value *))
{
    for (size_t i = 0; i < value_length(given); i++)
        if (!holds(value_child_at(given, i)))
            return false;
    return true;
}

static bool is_names(const value *given)
{
    return is_list(given) && has_only(given, is_text);
}

static bool is_names_by_name(const value *given)
{
    return is_object(given) && has_only(given, is_names);
}

static bool is_flags_by_name(const value *given)
{
    return is_object(given) && has_only(given, is_flag);
}

static bool is_filled_list(const value *given)
{
    return is_list(given) && value_length(given) > 0;
}

static bool is_type(const value *given)
{
    return type_named(given) != 0;
}

static bool is_types(const value *given)
{
    return is_type(given) || (is_filled_list(given) && has_only(given, is_type));
}

static bool is_schema(const value *given)
{
    return is_object(given) || is_flag(given);
}

static bool is_names_or_schema(const value *given)
{
    return is_names(given) || is_schema(given);
}

static bool is_names_or_schemas_by_name(const value *given)
{
    return is_object(given) && has_only(given, is_names_or_schema);
}

static const struct {
    bool (*holds)(const value *given);
    const char *description;
} shapes[] = {
    [SHAPE_ANY] = {is_anything, "a value"},
    [SHAPE_TEXT] = {is_text, "text"},
    [SHAPE_FLAG] = {is_flag, "true or false"},
    [SHAPE_LIST] = {is_list, "a list"},
    [SHAPE_NUMBER] = {is_number, "a number"},
    [SHAPE_POSITIVE] = {is_positive, "a number above 0, of at most 38 digits"},
    [SHAPE_COUNT] = {is_count, "a whole number from 0"},
    [SHAPE_NAMES] = {is_names, "a list of names"},
    [SHAPE_NAMES_BY_NAME] = {is_names_by_name, "an object that holds lists of names"},
    [SHAPE_FLAGS_BY_NAME] = {is_flags_by_name, "an object that holds true or false"},
    [SHAPE_TYPES] = {is_types,
                     "null, boolean, number, integer, string, array, object, or a list of these"},
    [SHAPE_CONSTANT] = {is_anything, "a value"},
    [SHAPE_CHOICES] = {is_list, "a list"},
    [SHAPE_PATTERN] = {is_text, "text"},
    [SHAPE_FORMAT] = {is_text, "text"},
    [SHAPE_ID] = {is_text, "text"},
    [SHAPE_ANCHOR] = {is_text, "text"},
    [SHAPE_REFERENCE] = {is_text, "text"},
    [SHAPE_SCHEMA] = {is_schema, "one schema: an object, true or false"},
    [SHAPE_SCHEMAS] = {is_filled_list, "a list of at least one schema"},
    [SHAPE_SCHEMAS_BY_NAME] = {is_object, "an object that holds schemas"},
    [SHAPE_SCHEMAS_BY_PATTERN] = {is_object, "an object that holds schemas"},
    [SHAPE_NAMES_OR_SCHEMAS_BY_NAME] = {is_names_or_schemas_by_name,
                                        "an object that holds lists of names, or schemas"},
};

bool shape_holds(keyword_shape shape, const value *given)
{
    return shapes[shape].holds(given);
}

const char *shape_description(keyword_shape shape)
{
    return shapes[shape].description;
}
