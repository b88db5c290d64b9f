#include "gate/policy/expressions.h"

static size_t line_break_length(const char *at)
{
    return at[0] == '\n' ? 1 : 2 * (size_t)(at[0] == '\r' && at[1] == '\n');
}

static size_t utf8_length(int64_t code_point)
{
    return 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
}

/* Steps over one character of a TOML string. Returns how many bytes of the text it gives. */
static size_t step_over(const char **at, bool has_escapes)
{
    const char *start = *at;
    if (!has_escapes || start[0] != '\\') {
        *at += line_break_length(start) ? line_break_length(start) : 1;
        return 1;
    }
    if (ascii_lower(start[1]) == 'u') {
        int digits = start[1] == 'u' ? 4 : 8;
        *at += 2 + digits;
        return utf8_length(ascii_fixed_number(start + 2, digits, 16));
    }
    size_t swallowed = strspn(start + 1, " \t\r\n");
    *at += 1 + (swallowed ? swallowed : 1);
    return swallowed == 0;
}

/* How far from its opening quote byte `wanted` of a string stands in the file. */
static size_t distance_in_source(const char *quote, size_t wanted)
{
    bool has_escapes = *quote == '"';
    const char *at = quote + 1;
    if (at[0] == *quote && at[1] == *quote)
        at += 2 + line_break_length(at + 2);
    for (size_t given = 0; *at;) {
        const char *next = at;
        given += step_over(&next, has_escapes);
        if (given > wanted)
            break;
        at = next;
    }
    return (size_t)(at - quote);
}

/* Points the compiler's error at its character in the policy file. Returns false. */
static bool blame(settings_reader *in, const char *name, const value *written)
{
    size_t distance =
        distance_in_source(settings_text_at(in, written), in->expressions->error_offset);
    value culprit = value_make(VALUE_NULL, NULL, 0, written->offset + distance);
    fault_add_context(in->error, "%s", name);
    return settings_point_at(in, &culprit);
}

bool settings_expression(settings_reader *in, const char *name, const value *written,
                         const expr **compiled)
{
    if (!value_is(written, VALUE_TEXT))
        return !written || settings_wrong_type(in, name, written, "an expression in quotes");
    *compiled = expr_compile(in->expressions, value_span(written));
    return *compiled || blame(in, name, written);
}

bool settings_template(settings_reader *in, const char *name, const value *written,
                       const expr_template **compiled)
{
    if (!value_is(written, VALUE_TEXT))
        return !written || settings_wrong_type(in, name, written, "text in quotes");
    if (value_is_empty(written))
        return settings_fail(in, written, "%s must not be blank", name);
    *compiled = expr_compile_template(in->expressions, value_span(written));
    return *compiled || blame(in, name, written);
}
