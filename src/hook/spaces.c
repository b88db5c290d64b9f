#include "hook/spaces.h"

#include "base/text.h"

/* JavaScript and Rust agree on all white space but these two. Rust knows the first, and JavaScript
 * the second. */
enum { NEXT_LINE = 0x85, BYTE_ORDER_MARK = 0xfeff };

static bool is_common_space(int32_t c)
{
    return (c >= '\t' && c <= '\r') || c == ' ' || c == 0xa0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f ||
           c == 0x205f || c == 0x3000;
}

static span trim(span text, int32_t own_space)
{
    span kept = {text.bytes, 0};
    for (size_t at = 0; at < text.length;) {
        int32_t c = 0;
        const char *start = text.bytes + at;
        size_t length = text_decode((span){start, text.length - at}, &c);
        at += length ? length : 1;
        if (!length || (!is_common_space(c) && c != own_space))
            kept = span_between(kept.length ? kept.bytes : start, text.bytes + at);
    }
    return kept;
}

span spaces_trim_as_javascript(span text)
{
    return trim(text, BYTE_ORDER_MARK);
}

span spaces_trim_end_as_rust(span text)
{
    span kept = trim(text, NEXT_LINE);
    return span_between(text.bytes, kept.bytes + kept.length);
}
