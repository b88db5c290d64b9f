#include "gate/expr/lexer.h"

bool lexer_fail(lexer *in, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(in->compiler->error, (position){0}, format, arguments);
    va_end(arguments);
    in->compiler->error_offset = (size_t)(at - in->source.bytes);
    return false;
}

static span rest_from(const lexer *in, const char *at)
{
    return span_between(at, in->source.bytes + in->source.length);
}

static char peek(const lexer *in, const char *at, size_t ahead)
{
    return (char)(ahead < rest_from(in, at).length ? at[ahead] : '\0');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *skip_while(const lexer *in, const char *at, bool (*accepts)(char))
{
    while (accepts(peek(in, at, 0)))
        at++;
    return at;
}

static bool is_in_line(char c)
{
    return c && c != '\n';
}

/* Skips white space and // comments. */
static const char *skip_space(const lexer *in, const char *at)
{
    for (;;) {
        if (span_starts_with(rest_from(in, at), SPAN("//")))
            at = skip_while(in, at, is_in_line);
        if (!is_one_of(peek(in, at, 0), " \t\r\n\f"))
            return at;
        at++;
    }
}

/* Makes the text up to `end` the current token. */
static bool finish(lexer *in, token_kind kind, const char *end)
{
    in->kind = kind;
    in->text = span_between(in->text.bytes, end);
    return true;
}

static bool read_hexadecimal(lexer *in, const char *start)
{
    const char *end = skip_while(in, start + 2, ascii_is_in_name);
    ptrdiff_t digits = end - start - 2;
    int64_t whole = digits && digits <= 15 ? ascii_fixed_number(start + 2, (int)digits, 16) : -1;
    if (whole < 0)
        return lexer_fail(in, start, "0x needs 1 to 15 hexadecimal digits");
    return datum_set_number(&in->constant, decimal_of(whole)) && finish(in, TOKEN_CONSTANT, end);
}

static bool read_number(lexer *in, const char *start)
{
    if (start[0] == '0' && peek(in, start, 1) == 'x')
        return read_hexadecimal(in, start);
    const char *end = skip_while(in, start, ascii_is_digit);
    if (peek(in, end, 0) == '.' && ascii_is_digit(peek(in, end, 1)))
        end = skip_while(in, end + 1, ascii_is_digit);
    size_t to_exponent = is_one_of(peek(in, end, 1), "+-") ? 2 : 1;
    if (is_one_of(peek(in, end, 0), "eE") && ascii_is_digit(peek(in, end, to_exponent))) {
        const char *exponent = end + to_exponent;
        end = skip_while(in, exponent, ascii_is_digit);
        if (end - exponent > LIMIT_EXPONENT_DIGITS)
            return lexer_fail(in, start, "the exponent is longer than the limit of %d digits",
                              LIMIT_EXPONENT_DIGITS);
    }
    if (ascii_is_in_name(peek(in, end, 0)))
        return lexer_fail(
            in, start, "%s is not a number",
            text_quote(span_between(start, skip_while(in, end, ascii_is_in_name))).text);
    decimal number;
    if (!decimal_parse(span_between(start, end), &number))
        return lexer_fail(in, start, TOO_MANY_DIGITS("this number"));
    return datum_set_number(&in->constant, number) && finish(in, TOKEN_CONSTANT, end);
}

/* Reads an escape that gives a code point as `digits` digits, after `prefix` bytes. */
static bool read_code(const lexer *in, const char **at, size_t prefix, int digits, int base,
                      buffer *out)
{
    size_t length = prefix + (size_t)digits;
    if (rest_from(in, *at).length < length ||
        !text_encode(out, ascii_fixed_number(*at + prefix, digits, base)))
        return false;
    *at += length;
    return true;
}

static bool read_escape(const lexer *in, const char **at, buffer *out)
{
    static const char letters[] = "abfnrtv\\?\"'`";
    static const char bytes[] = "\a\b\f\n\r\t\v\\?\"'`";
    char letter = peek(in, *at, 1);
    if (is_one_of(letter, "xX"))
        return read_code(in, at, 2, 2, 16, out);
    if (is_one_of(letter, "uU"))
        return read_code(in, at, 2, letter == 'u' ? 4 : 8, 16, out);
    if (is_one_of(letter, "0123"))
        return read_code(in, at, 1, 3, 8, out);
    if (!is_one_of(letter, letters))
        return false;
    buffer_add_byte(out, bytes[strchr(letters, letter) - letters]);
    *at += 2;
    return true;
}

static bool read_quoted(lexer *in, const char *opener, bool is_raw, buffer *out)
{
    bool is_triple = peek(in, opener, 1) == *opener && peek(in, opener, 2) == *opener;
    span quotes = {opener, is_triple ? 3 : 1};
    const char *at = opener + quotes.length;
    while (!span_starts_with(rest_from(in, at), quotes)) {
        if (rest_from(in, at).length == 0 || (!is_triple && is_one_of(*at, "\r\n")))
            return lexer_fail(in, opener, "this text has no closing quote");
        if (is_raw || *at != '\\')
            buffer_add_byte(out, *at++);
        else if (!read_escape(in, &at, out))
            return lexer_fail(in, at,
                              "invalid escape %s; double the backslash, or put r before the quote",
                              text_show(text_prefix(rest_from(in, at), 2)).text);
    }
    return finish(in, TOKEN_CONSTANT, at + quotes.length);
}

static bool read_text(lexer *in, const char *opener, bool is_raw)
{
    buffer text = {0};
    bool ok = read_quoted(in, opener, is_raw, &text);
    const char *kept = text.failed ? NULL : arena_string(in->compiler->pool, buffer_span(&text));
    datum_set_text(&in->constant, (span){kept, text.length});
    buffer_free(&text);
    return kept ? ok : fault_out_of_memory(in->compiler->error);
}

static bool read_symbol(lexer *in, const char *start)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "&&", "||", ".?"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (span_starts_with(rest_from(in, start), span_of(pairs[i])))
            return finish(in, TOKEN_SYMBOL, start + 2);
    return finish(in, TOKEN_SYMBOL, start + text_prefix(rest_from(in, start), 1).length);
}

bool lexer_advance(lexer *in)
{
    in->taken_until = in->text.bytes + in->text.length;
    const char *start = skip_space(in, in->taken_until);
    in->text = (span){start, 0};
    if (rest_from(in, start).length == 0)
        return finish(in, TOKEN_END, start);
    char second = peek(in, start, 1);
    if (ascii_is_digit(*start) || (*start == '.' && ascii_is_digit(second)))
        return read_number(in, start);
    if (is_one_of(*start, "\"'"))
        return read_text(in, start, false);
    if (is_one_of(*start, "rR") && is_one_of(second, "\"'"))
        return read_text(in, start + 1, true);
    if (ascii_is_in_name(*start))
        return finish(in, TOKEN_NAME, skip_while(in, start, ascii_is_in_name));
    return read_symbol(in, start);
}

bool lexer_start(lexer *in, expr_compiler *compiler, span source, size_t offset)
{
    *in = (lexer){.compiler = compiler, .source = source, .text = {source.bytes + offset, 0}};
    return lexer_advance(in);
}
