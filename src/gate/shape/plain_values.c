#include "gate/shape/plain_values.h"

#include "base/pieces.h"
#include "gate/shape/near_keys.h"
#include "model/placeholder.h"
#include "model/show.h"

static bool is_allowed(const shape_field *field, const value *found)
{
    for (size_t i = 0; field->allowed && i < value_length(field->allowed); i++)
        if (span_equals(value_span(found), value_span(value_item(field->allowed, i))))
            return true;
    return !field->allowed;
}

/* A number with more digits than a rule can compute with fits no field. */
static bool is_number(const shape_field *field, const value *found, bool must_be_whole)
{
    span written = value_span(found);
    return found->kind == VALUE_NUMBER && decimal_parse(written, &(decimal){0}) &&
           (!must_be_whole || decimal_is_written_whole(written)) &&
           (!field->min || decimal_compare_written(written, value_span(field->min)) >= 0) &&
           (!field->max || decimal_compare_written(written, value_span(field->max)) <= 0);
}

static bool has_type(const shape_field *field, const value *found)
{
    bool is_text = found->kind == VALUE_TEXT;
    switch (field->plain) {
    case PLAIN_TEXT:
    case PLAIN_FILLED:
        return is_text && is_allowed(field, found);
    case PLAIN_ID:
        return is_text || is_number(field, found, true);
    case PLAIN_NUMBER:
    case PLAIN_INTEGER:
        return is_number(field, found, field->plain == PLAIN_INTEGER);
    case PLAIN_BOOLEAN:
        return found->kind == VALUE_TRUE || found->kind == VALUE_FALSE;
    case PLAIN_DATE:
        return is_text && moment_parse_plain_day(value_span(found)).is_valid;
    default:
        return false;
    }
}

shape_finding plain_judge(const shape_field *field, const value *found)
{
    if (!has_type(field, found))
        return SHAPE_WRONG_VALUE;
    bool refuses_blank = field->plain == PLAIN_ID || (field->is_nonempty && !field->is_list);
    bool says_nothing = field->plain == PLAIN_FILLED ? text_is_placeholder(value_span(found))
                                                     : refuses_blank && value_is_empty(found);
    return says_nothing ? SHAPE_SAYS_NOTHING : SHAPE_FITS;
}

/* Whether `text` would be a number in JSON without its quotes, and has no exponent. */
static bool spells_number(span text)
{
    span_take(&text, "-");
    span whole = span_take_while(&text, ascii_is_digit);
    bool is_sound = whole.length == 1 || (whole.length && whole.bytes[0] != '0');
    return is_sound && (!span_take(&text, ".") || span_take_while(&text, ascii_is_digit).length) &&
           text.length == 0;
}

/* The one choice that has the same letters, or else the one that starts with them, as "Mon". */
static const value *find_choice(const value *allowed, span text)
{
    enum { SHORTEST_START = 3 };
    const value *started = NULL;
    size_t count = 0;
    for (size_t i = 0; i < value_length(allowed); i++) {
        const value *choice = value_item(allowed, i);
        if (has_same_letters(text, value_span(choice)))
            return choice;
        if (text.length >= SHORTEST_START && text.length < value_length(choice) &&
            span_equals_ignoring_case(text, (span){choice->bytes, text.length})) {
            started = choice;
            count++;
        }
    }
    return count == 1 ? started : NULL;
}

static value guess_from_text(const shape_field *field, span text, size_t offset)
{
    enum { DATE_LENGTH = sizeof "2027-03-31" - 1 };
    const value *choice = field->allowed ? find_choice(field->allowed, text) : NULL;
    if (choice)
        return value_make(VALUE_TEXT, choice->bytes, value_length(choice), offset);
    if (field->plain == PLAIN_DATE && text.length >= DATE_LENGTH && moment_parse(text).is_valid)
        return value_make(VALUE_TEXT, text.bytes, DATE_LENGTH, offset);
    if (span_is_among_ignoring_case(text, "true yes"))
        return value_make(VALUE_TRUE, NULL, 0, offset);
    if (span_is_among_ignoring_case(text, "false no"))
        return value_make(VALUE_FALSE, NULL, 0, offset);
    return value_make(spells_number(text) ? VALUE_NUMBER : VALUE_NULL, text.bytes, text.length,
                      offset);
}

bool plain_find_meant(const shape_field *field, const value *found, value *meant)
{
    if (found->kind == VALUE_TEXT)
        *meant = guess_from_text(field, text_trimmed(value_span(found)), found->offset);
    else if (found->kind == VALUE_NUMBER)
        *meant = value_make(VALUE_TEXT, found->bytes, value_length(found), found->offset);
    else
        return false;
    return plain_judge(field, meant) == SHAPE_FITS;
}

static void add_bounds(buffer *out, const shape_field *field)
{
    if (field->min && field->max)
        buffer_printf(out, " from %s to %s", value_show(field->min).text,
                      value_show(field->max).text);
    else if (field->min || field->max)
        buffer_printf(out, " of at %s %s", field->min ? "least" : "most",
                      value_show(field->min ? field->min : field->max).text);
}

void plain_add_expected(buffer *out, const shape_field *field)
{
    static const char *const words[] = {
        [PLAIN_TEXT] = "text",
        [PLAIN_FILLED] = "text",
        [PLAIN_ID] = "an id",
        [PLAIN_NUMBER] = "a number",
        [PLAIN_INTEGER] = "a whole number",
        [PLAIN_BOOLEAN] = "true or false",
        [PLAIN_DATE] = "a real date, written YYYY-MM-DD",
        [PLAIN_NONE] = "",
    };
    buffer_add_string(out, field->allowed ? "one of " : words[field->plain]);
    listing choices = {.out = out, .separator = ", "};
    for (size_t i = 0; field->allowed && i < value_length(field->allowed); i++)
        if (listing_next(&choices))
            buffer_add_string(out, value_show(value_item(field->allowed, i)).text);
    listing_finish(&choices);
    add_bounds(out, field);
    if (field->table)
        buffer_add_string(out, field->plain == PLAIN_NONE ? "an object" : " or an object");
}
