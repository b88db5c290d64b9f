/* TOML's strings and keys. */
#include "formats/toml_scalar.h"

#include "base/ascii.h"
#include "base/text.h"

static bool read_code_point(scanner *in, int digits)
{
    if (!text_encode(&in->unescaped, ascii_fixed_number(in->at + 2, digits, 16)))
        return scanner_fail(in, in->at,
                            "\\%c needs %d hexadecimal digits that name a character; "
                            "for a plain backslash, use single quotes",
                            in->at[1], digits);
    in->at += 2 + digits;
    return true;
}

static bool read_escape(scanner *in)
{
    static const char letters[] = "btnfr\"\\";
    static const char bytes[] = "\b\t\n\f\r\"\\";
    char letter = in->at[1];
    if (in->at + 1 == in->end)
        return scanner_fail(in, in->end, "the input is truncated: it ends inside text");
    if (letter == 'u' || letter == 'U')
        return read_code_point(in, letter == 'u' ? 4 : 8);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (!known)
        return scanner_fail(in, in->at,
                            "invalid escape %s; double the backslash, or put the text "
                            "in single quotes",
                            text_show(text_prefix(span_between(in->at, in->end), 2)).text);
    buffer_add_byte(&in->unescaped, bytes[known - letters]);
    in->at += 2;
    return true;
}

/* A backslash that ends a line swallows all the white space after it. */
static bool take_line_join(scanner *in)
{
    const char *backslash = in->at++;
    toml_skip_blanks(in);
    if (!toml_take_newline(in)) {
        in->at = backslash;
        return false;
    }
    do
        toml_skip_blanks(in);
    while (toml_take_newline(in));
    return true;
}

static bool read_character(scanner *in, char quote, bool multiline)
{
    if (*in->at == '\\' && quote == '"')
        return (multiline && take_line_join(in)) || read_escape(in);
    if (multiline && toml_take_newline(in)) {
        buffer_add_byte(&in->unescaped, '\n');
        return true;
    }
    if (toml_is_control(*in->at))
        return scanner_expected(in, "text or its closing quote", NULL);
    buffer_add_byte(&in->unescaped, *in->at++);
    return true;
}

/* One or two quotes may stand just before the three that close a multi-line string. */
static bool at_closing_quotes(scanner *in, const char *three_quotes)
{
    if (!scanner_take_word(in, three_quotes))
        return false;
    for (int extra = 0; extra < 2 && scanner_take(in, three_quotes[0]); extra++)
        buffer_add_byte(&in->unescaped, three_quotes[0]);
    return true;
}

static bool read_quoted(scanner *in, bool may_be_multiline, value *result)
{
    const char *start = in->at;
    char quote = *start;
    const char *three_quotes = quote == '"' ? "\"\"\"" : "'''";
    bool multiline = may_be_multiline && scanner_take_word(in, three_quotes);
    if (multiline)
        toml_take_newline(in);
    else
        in->at++;
    while (!(multiline ? at_closing_quotes(in, three_quotes) : scanner_take(in, quote)))
        if (!read_character(in, quote, multiline))
            return false;
    return scanner_keep_unescaped(in, VALUE_TEXT, start, result);
}

bool toml_read_string(scanner *in, value *result)
{
    return read_quoted(in, true, result);
}

bool toml_read_key(scanner *in, value *key)
{
    if (*in->at == '"' || *in->at == '\'')
        return read_quoted(in, false, key);
    const char *start = in->at;
    while (ascii_is_in_name(*in->at) || *in->at == '-')
        in->at++;
    *key = value_make(VALUE_TEXT, start, (size_t)(in->at - start), scanner_offset(in, start));
    return in->at > start || scanner_expected(in, "a key", NULL);
}
