/* Looking at the text: blanks, operators and keywords. */
#include "base/text.h"
#include "box/shell/parser.h"

static const char *skip_continuations(const shell_parser *p, const char *at)
{
    while (p->end - at >= 2 && at[0] == '\\' && at[1] == '\n')
        at += 2;
    return at;
}

static char byte_at(const shell_parser *p, const char *at)
{
    at = skip_continuations(p, at);
    return (char)(at < p->end ? *at : '\0');
}

char scan_peek(shell_parser *p)
{
    p->at = skip_continuations(p, p->at);
    return byte_at(p, p->at);
}

const char *scan_match(const shell_parser *p, const char *text)
{
    const char *at = p->at;
    for (; *text; text++, at++) {
        at = skip_continuations(p, at);
        if (at == p->end || *at != *text)
            return NULL;
    }
    return at;
}

bool scan_take(shell_parser *p, const char *text)
{
    const char *after = scan_match(p, text);
    if (after)
        p->at = after;
    return after != NULL;
}

static bool fail_to_find(shell_parser *p, const char *text)
{
    return scan_peek(p) ? scan_unexpected(p) : fault_set(p->error, "a `%s` is missing", text);
}

bool scan_expect(shell_parser *p, const char *text)
{
    return scan_take(p, text) || fail_to_find(p, text);
}

bool scan_sees_keyword(shell_parser *p, const char *keyword)
{
    scan_skip_blanks(p);
    const char *after = scan_match(p, keyword);
    return after && byte_ends_word(byte_at(p, after));
}

bool scan_take_keyword(shell_parser *p, const char *keyword)
{
    return scan_sees_keyword(p, keyword) && scan_take(p, keyword);
}

bool scan_expect_keyword(shell_parser *p, const char *keyword)
{
    return scan_take_keyword(p, keyword) || fail_to_find(p, keyword);
}

void scan_skip_blanks(shell_parser *p)
{
    while (byte_is_one_of(scan_peek(p), " \t"))
        p->at++;
    if (scan_peek(p) == '#')
        while (p->at < p->end && *p->at != '\n')
            p->at++;
}

bool scan_skip_lines(shell_parser *p)
{
    for (scan_skip_blanks(p); scan_take(p, "\n"); scan_skip_blanks(p))
        if (!parse_pending_documents(p))
            return false;
    return true;
}

bool scan_sees_word(shell_parser *p)
{
    scan_skip_blanks(p);
    return !byte_ends_word(scan_peek(p)) || scan_match(p, "<(") || scan_match(p, ">(");
}

const char *scan_name_end(const shell_parser *p, const char *at)
{
    for (bool is_first = true;; is_first = false) {
        char byte = byte_at(p, at);
        if (!ascii_is_letter(byte) && byte != '_' && (is_first || !ascii_is_digit(byte)))
            return at;
        at = skip_continuations(p, at) + 1;
    }
}

bool scan_unexpected(shell_parser *p)
{
    if (!scan_peek(p))
        return fault_set(p->error, "it ends too soon");
    const char *end = p->at + 1;
    while (end < p->end && !byte_ends_word(*p->at) && !byte_ends_word(*end))
        end++;
    return fault_set(p->error, "unexpected `%s`", text_show(span_between(p->at, end)).text);
}

void *scan_allocate(shell_parser *p, size_t size)
{
    void *block = arena_zeroed(p->pool, 1, size);
    if (!block)
        fault_out_of_memory(p->error);
    return block;
}

bool scan_too_deep(shell_parser *p)
{
    return fault_set(p->error, "it nests more than %d levels deep", LIMIT_SHELL_DEPTH);
}

bool scan_enter(shell_parser *p)
{
    if (p->depth == LIMIT_SHELL_DEPTH)
        return scan_too_deep(p);
    p->depth++;
    return true;
}

bool scan_leave(shell_parser *p, bool ok)
{
    p->depth--;
    return ok;
}

shell_parser scan_nested(const shell_parser *p, span text)
{
    return (shell_parser){
        .at = text.bytes,
        .end = text.bytes + text.length,
        .depth = p->depth,
        .lookahead_left = p->lookahead_left,
        .pool = p->pool,
        .error = p->error,
    };
}
