#include "formats/scanner.h"

#include "base/ascii.h"
#include "base/text.h"

static position position_of(const scanner *in, size_t offset)
{
    position within = position_at(in->source, offset);
    return (position){in->lines_before + within.line, within.column};
}

bool scanner_fail(scanner *in, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(in->error, position_of(in, scanner_offset(in, at)), format, arguments);
    va_end(arguments);
    return false;
}

/* Whether `rest` is a character that the end of the input cuts off, which is no fault of its
 * encoding. */
static bool is_cut_character(span rest)
{
    unsigned char lead = (unsigned char)rest.bytes[0];
    size_t needed = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    return lead >= 0xc2 && lead <= 0xf4 && rest.length < needed && text_character_count(rest) == 1;
}

static bool check_encoding(scanner *in)
{
    if (scanner_sees(in, "\xff\xfe") || scanner_sees(in, "\xfe\xff"))
        return scanner_fail(in, in->at, "the file is UTF-16; save it as UTF-8");
    const char *stray = in->at + text_valid_length(in->source);
    if (stray == in->end)
        return true;
    if (is_cut_character(span_between(stray, in->end)))
        return scanner_fail(in, stray, "the input is truncated: it ends inside a character");
    return scanner_fail(in, stray, "byte 0x%02x is not UTF-8; save the file as UTF-8",
                        (unsigned char)*stray);
}

bool scanner_start(scanner *in, span source, arena *pool, fault *error)
{
    *in = (scanner){
        .source = source,
        .at = source.bytes,
        .end = source.bytes + source.length,
        .pool = pool,
        .error = error,
    };
    if (!check_encoding(in))
        return false;
    in->at += text_bom_length(source);
    return true;
}

void scanner_free(scanner *in)
{
    buffer_free(&in->unescaped);
    buffer_free(&in->gathered);
}

bool scanner_take_word(scanner *in, const char *word)
{
    bool found = scanner_sees(in, word);
    if (found)
        in->at += strlen(word);
    return found;
}

bool scanner_keep_unescaped(scanner *in, value_kind kind, const char *start, value *result)
{
    const char *copy = arena_string(in->pool, buffer_span(&in->unescaped));
    if (!copy || in->unescaped.failed)
        return fault_out_of_memory(in->error);
    *result = value_make(kind, copy, in->unescaped.length, scanner_offset(in, start));
    buffer_clear(&in->unescaped);
    return true;
}

typedef struct {
    const value *each;
    size_t count;
} children;

static children gathered_since(const scanner *in, size_t mark)
{
    size_t count = (in->gathered.length - mark) / sizeof(value);
    return (children){count ? (const value *)(in->gathered.bytes + mark) : NULL, count};
}

bool scanner_close(scanner *in, value *container, size_t mark)
{
    children own = gathered_since(in, mark);
    in->gathered.length = mark;
    bool filled =
        !in->gathered.failed && (container->kind == VALUE_LIST
                                     ? value_fill_list(container, own.each, own.count, in->pool)
                                     : value_fill_object(container, own.each, own.count, in->pool));
    return filled || fault_out_of_memory(in->error);
}

bool scanner_close_unchecked_object(scanner *in, value *object, size_t mark)
{
    children own = gathered_since(in, mark);
    value *recent = &in->recent_objects[own.count / 2 % COUNT_OF(in->recent_objects)];
    if (!in->gathered.failed && value_has_keys(recent, own.each, own.count)) {
        in->gathered.length = mark;
        return value_fill_object_like(object, own.each, recent, in->pool) ||
               fault_out_of_memory(in->error);
    }
    if (!scanner_close(in, object, mark))
        return false;
    *recent = *object;
    repeated_key repeat = value_find_repeated_key(object);
    return !repeat.first || scanner_fail_repeated(in, repeat);
}

bool scanner_check_exponent(scanner *in, const char *digits)
{
    size_t count = 0;
    for (const char *at = digits; at < in->at; at++)
        count += ascii_is_digit(*at) && (count || *at != '0');
    return count <= LIMIT_EXPONENT_DIGITS ||
           scanner_fail(in, digits, "this exponent has more than the limit of %d digits",
                        LIMIT_EXPONENT_DIGITS);
}

/* Mistakes that are the same in any format, and that say more than a reader's own advice. */
static const char *better_advice(const scanner *in, const char *advice)
{
    if (scanner_sees(in, "```"))
        return "remove the Markdown fence";
    if (scanner_sees(in, "\xc2\xa0"))
        return "replace the no-break space with a plain one";
    return in->at[0] == '\r' && in->at[1] != '\n' ? "end lines with LF or CRLF" : advice;
}

bool scanner_expected(scanner *in, const char *expected, const char *advice)
{
    if (in->at >= in->end)
        return scanner_fail(in, in->end, "the input is truncated: expected %s", expected);
    advice = better_advice(in, advice);
    const char *semicolon = advice ? "; " : "";
    advice = advice ? advice : "";
    if (*in->at == '\n' || scanner_sees(in, "\r\n"))
        return scanner_fail(in, in->at, "expected %s, found the end of the line%s%s", expected,
                            semicolon, advice);
    const char *after_word = in->at;
    while (ascii_is_letter(*after_word))
        after_word++;
    span found = after_word > in->at ? span_between(in->at, after_word)
                                     : text_prefix(span_between(in->at, in->end), 1);
    int32_t code_point;
    if (text_decode(found, &code_point) > 1)
        return scanner_fail(in, in->at, "expected %s, found %s (U+%04X)%s%s", expected,
                            text_quote(found).text, (unsigned)code_point, semicolon, advice);
    return scanner_fail(in, in->at, "expected %s, found %s%s%s", expected, text_quote(found).text,
                        semicolon, advice);
}

bool scanner_fail_repeated(scanner *in, repeated_key repeat)
{
    position first = position_of(in, repeat.first->offset);
    return scanner_fail(in, in->source.bytes + repeat.second->offset,
                        "repeated key %s, first given at %u:%u; keep one of them",
                        text_quote(value_span(repeat.first)).text, first.line, first.column);
}

bool scanner_fail_too_deep(scanner *in)
{
    return scanner_fail(in, in->at, "nesting is deeper than the limit of %d levels", LIMIT_DEPTH);
}

bool scanner_fail_not_finite(scanner *in, const char *at, span word)
{
    return scanner_fail(in, at, "%s is not a finite number; give a number or leave the value out",
                        text_show(word).text);
}
