#include "formats/json_reader.h"

#include "base/ascii.h"
#include "base/stack.h"
#include "base/text.h"
#include "formats/json_string.h"
#include "formats/scanner.h"

static bool read_container(scanner *in, size_t levels_left, value *result);

static inline void skip_space(scanner *in)
{
    const char *at = in->at;
    while (*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    in->at = at;
}

static inline bool sees_container(const scanner *in)
{
    return *in->at == '{' || *in->at == '[';
}

/* The mistakes that models and people make most, by how they start. */
static const char *advice_for(const scanner *in)
{
    static const struct {
        const char *start, *advice;
    } mistakes[] = {
        {"'", "JSON text takes double quotes"},
        {"\xe2\x80\x9c", "JSON text takes straight double quotes"},
        {"/", "JSON has no comments"},
        {"#", "JSON has no comments"},
        {"True", "write true"},
        {"False", "write false"},
        {"None", "write null"},
        {"...", "write out everything that the dots stand for"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (scanner_sees(in, mistakes[i].start))
            return mistakes[i].advice;
    return NULL;
}

static bool expected(scanner *in, const char *what)
{
    return scanner_expected(in, what, advice_for(in));
}

OWN_FRAME static bool refuse_in_text(scanner *in)
{
    span rest = span_between(in->at, in->end);
    if (json_is_cut_escape(rest))
        return scanner_fail(in, in->end, "the input is truncated: it ends inside text");
    if (*in->at != '\\')
        return scanner_fail(in, in->at,
                            "text holds a raw control character; write it as %s, or "
                            "close the quotes before it",
                            text_show((span){in->at, 1}).text);
    if (in->at[1] == 'u' && ascii_fixed_number(in->at + 2, 4, 16) >= 0)
        return scanner_fail(in, in->at, "%.6s is half of a surrogate pair, which is no character",
                            in->at);
    return scanner_fail(in, in->at, "invalid escape %s; write a backslash as \\\\",
                        text_show(text_prefix(rest, 2)).text);
}

static bool read_escaped_text(scanner *in, const char *quote, value *result)
{
    buffer_add(&in->unescaped, span_between(quote + 1, in->at));
    while (!scanner_take(in, '"')) {
        if (!json_unescape_one(&in->at, &in->unescaped))
            return refuse_in_text(in);
        const char *plain = in->at;
        in->at = json_skip_plain(plain, in->end);
        buffer_add(&in->unescaped, span_between(plain, in->at));
    }
    return scanner_keep_unescaped(in, VALUE_TEXT, quote, result);
}

static inline bool read_text(scanner *in, value *result)
{
    const char *quote = in->at;
    in->at = json_skip_plain(quote + 1, in->end);
    if (*in->at != '"')
        return read_escaped_text(in, quote, result);
    *result =
        value_make(VALUE_TEXT, quote + 1, (size_t)(in->at - quote - 1), scanner_offset(in, quote));
    in->at++;
    return true;
}

static bool take_digits(scanner *in)
{
    const char *first = in->at;
    in->at = ascii_skip_digits(first);
    return in->at > first || scanner_expected(in, "a digit", NULL);
}

static bool take_exponent(scanner *in)
{
    if (!scanner_take(in, '+'))
        scanner_take(in, '-');
    const char *digits = in->at;
    return take_digits(in) && scanner_check_exponent(in, digits);
}

static bool read_number(scanner *in, value *result)
{
    const char *start = in->at;
    if (scanner_take(in, '-') && scanner_take_word(in, "Infinity"))
        return scanner_fail_not_finite(in, start, span_between(start, in->at));
    if (in->at[0] == '0' && ascii_is_digit(in->at[1]))
        return scanner_fail(in, start,
                            "a number cannot start with a zero; if this is a code, put "
                            "it in quotes");
    if (!take_digits(in) || (scanner_take(in, '.') && !take_digits(in)))
        return false;
    if ((scanner_take(in, 'e') || scanner_take(in, 'E')) && !take_exponent(in))
        return false;
    *result = value_make(VALUE_NUMBER, start, (size_t)(in->at - start), scanner_offset(in, start));
    return true;
}

static bool read_word(scanner *in, value *result)
{
    static const char *const words[] = {
        [VALUE_NULL] = "null", [VALUE_FALSE] = "false", [VALUE_TRUE] = "true"};
    const char *start = in->at;
    for (size_t kind = 0; kind < COUNT_OF(words); kind++) {
        if (scanner_take_word(in, words[kind])) {
            *result = value_make((value_kind)kind, NULL, 0, scanner_offset(in, start));
            return true;
        }
        if (span_starts_with(span_of(words[kind]), span_between(start, in->end)))
            return scanner_fail(in, in->end, "the input is truncated: expected a value");
    }
    if (scanner_take_word(in, "NaN") || scanner_take_word(in, "Infinity"))
        return scanner_fail_not_finite(in, start, span_between(start, in->at));
    return expected(in, "a value");
}

static inline bool read_scalar(scanner *in, value *result)
{
    char first = *in->at;
    if (first == '"')
        return read_text(in, result);
    return first == '-' || ascii_is_digit(first) ? read_number(in, result) : read_word(in, result);
}

/* Reads the key that starts here if it is the same as `likely`, which may be NULL. With its length
 * known, the reader need not wait for a search for the closing quote. A key that was written with
 * escapes lies outside the source, and its bytes would mean something else here. */
static inline bool take_likely_key(scanner *in, const value *likely, value *key)
{
    if (!likely || likely->bytes != in->source.bytes + likely->offset + 1)
        return false;
    span text = {in->at + 1, value_length(likely)};
    if (text.length >= (size_t)(in->end - text.bytes) || text.bytes[text.length] != '"' ||
        !span_equals(text, value_span(likely)))
        return false;
    *key = value_make(VALUE_TEXT, text.bytes, text.length, scanner_offset(in, in->at));
    in->at += text.length + 2;
    return true;
}

static inline bool read_key(scanner *in, const value *likely)
{
    if (*in->at != '"')
        return expected(in, "a key in double quotes");
    value *key = scanner_gather_blank(in);
    if (!key || !(take_likely_key(in, likely, key) || read_text(in, key)))
        return false;
    skip_space(in);
    if (!scanner_take(in, ':'))
        return expected(in, "':' after the key");
    skip_space(in);
    return true;
}

/* Reads an item or a member, and gathers it. A list or an object gathers children of its own, which
 * may move all that is gathered, so only other values are read in place. */
static inline bool read_child(scanner *in, size_t levels_left)
{
    if (!sees_container(in)) {
        value *scalar = scanner_gather_blank(in);
        return scalar && read_scalar(in, scalar);
    }
    value container;
    if (!read_container(in, levels_left, &container))
        return false;
    scanner_gather(in, &container);
    return true;
}

/* The object that was gathered last, or else an empty one. In a list of rows that is the row before
 * the one which is about to be read, and most rows have the keys of the row before them. */
static value previous_object(const scanner *in)
{
    const buffer *all = &in->gathered;
    const value *last = all->length ? (const value *)(all->bytes + all->length) - 1 : NULL;
    return value_is(last, VALUE_OBJECT) ? *last : (value){0};
}

static bool read_children(scanner *in, size_t levels_left, char closer)
{
    value previous = previous_object(in);
    for (size_t i = 0;; i++) {
        const value *likely = i < value_length(&previous) ? value_key_at(&previous, i) : NULL;
        if ((closer == '}' && !read_key(in, likely)) || !read_child(in, levels_left))
            return false;
        skip_space(in);
        if (scanner_take(in, closer))
            return true;
        const char *comma = in->at;
        if (!scanner_take(in, ','))
            return expected(in, closer == '}' ? "',' or '}'" : "',' or ']'");
        skip_space(in);
        if (*in->at == closer)
            return scanner_fail(in, comma, "trailing comma before '%c'; remove it", closer);
    }
}

static bool read_container(scanner *in, size_t levels_left, value *result)
{
    if (levels_left == 0)
        return scanner_fail_too_deep(in);
    bool is_object = *in->at == '{';
    char closer = is_object ? '}' : ']';
    size_t mark = in->gathered.length;
    *result =
        value_make(is_object ? VALUE_OBJECT : VALUE_LIST, NULL, 0, scanner_offset(in, in->at));
    in->at++;
    skip_space(in);
    if (!scanner_take(in, closer) && !read_children(in, levels_left - 1, closer))
        return false;
    return is_object ? scanner_close_unchecked_object(in, result, mark)
                     : scanner_close(in, result, mark);
}

static bool read_document(scanner *in, size_t most_levels, value *root)
{
    skip_space(in);
    if (in->at == in->end)
        return scanner_fail(in, in->source.bytes, "the input is empty");
    if (!(sees_container(in) ? read_container(in, most_levels, root) : read_scalar(in, root)))
        return false;
    skip_space(in);
    return in->at == in->end || expected(in, "nothing after the document's one value");
}

static bool read_source(span source, size_t skipped, uint32_t lines_before, size_t most_levels,
                        arena *pool, value *root, fault *error)
{
    scanner in;
    bool ok = scanner_start(&in, source, pool, error);
    in.lines_before = lines_before;
    in.at = skipped ? source.bytes + skipped : in.at;
    ok = ok && read_document(&in, most_levels, root);
    scanner_free(&in);
    return ok;
}

bool json_read(span source, size_t most_levels, arena *pool, value *root, fault *error)
{
    return read_source(source, 0, 0, most_levels, pool, root, error);
}

bool json_read_part(span source, size_t skipped, uint32_t lines_before, arena *pool, value *root,
                    fault *error)
{
    return read_source(source, skipped, lines_before, LIMIT_DEPTH, pool, root, error);
}
