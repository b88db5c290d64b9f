#include "box/shell/braces.h"

#include "base/limits.h"
#include "base/stack.h"

typedef struct {
    arena *pool;
    brace_result *made;
    fault *error;
} expansion;

typedef struct {
    const char *opener, *closer;
    bool has_comma;
} brace_group;

static const char *next_byte(const char *at)
{
    return at + (at[0] == '\\' && at[1] ? 2 : 1);
}

static const char *range_end_after(const char *at, bool is_letter)
{
    if (is_letter)
        return ascii_is_letter(*at) ? at + 1 : NULL;
    at += *at == '-';
    return ascii_is_digit(*at) ? ascii_skip_digits(at) : NULL;
}

/* Reads {first..last} or {first..last..step}. */
static bool read_range(const brace_group *group, span *first, span *last)
{
    const char *start = group->opener + 1;
    bool has_letters = ascii_is_letter(*start);
    const char *dots = range_end_after(start, has_letters);
    const char *end =
        dots && !strncmp(dots, "..", 2) ? range_end_after(dots + 2, has_letters) : NULL;
    if (!end)
        return false;
    *first = span_between(start, dots);
    *last = span_between(dots + 2, end);
    return (strncmp(end, "..", 2) ? end : range_end_after(end + 2, false)) == group->closer;
}

static bool fail_too_deep(expansion *e)
{
    return fault_set(e->error, "its braces nest more than %d levels deep", LIMIT_SHELL_DEPTH);
}

/* Finds, in one pass, the group that opens first among those that expand. */
OWN_FRAME static bool find_group(expansion *e, const char *text, brace_group *found)
{
    brace_group open[LIMIT_SHELL_DEPTH];
    size_t count = 0;
    for (const char *at = text; *at && (count || !found->opener); at = next_byte(at)) {
        if (*at == '{' && count == LIMIT_SHELL_DEPTH)
            return fail_too_deep(e);
        if (*at == '{') {
            open[count++] = (brace_group){.opener = at};
        } else if (*at == ',' && count) {
            open[count - 1].has_comma = true;
        } else if (*at == '}' && count) {
            brace_group *group = &open[--count];
            group->closer = at;
            span first, last;
            bool is_earlier = !found->opener || group->opener < found->opener;
            if (is_earlier && (group->has_comma || read_range(group, &first, &last)))
                *found = *group;
        }
    }
    return true;
}

static bool expand(expansion *e, const char *text, size_t depth);

static bool expand_with(expansion *e, const char *text, const brace_group *group, span choice,
                        size_t depth)
{
    const char *stage = arena_printf(e->pool, "%.*s%.*s%s", (int)(group->opener - text), text,
                                     (int)choice.length, choice.bytes, group->closer + 1);
    if (!stage)
        return fault_out_of_memory(e->error);
    e->made->bytes += strlen(stage);
    if (e->made->bytes > LIMIT_BRACE_BYTES)
        return fault_set(e->error, "its braces make more than %d bytes", LIMIT_BRACE_BYTES);
    return depth == LIMIT_SHELL_DEPTH ? fail_too_deep(e) : expand(e, stage, depth + 1);
}

static bool expand_choices(expansion *e, const char *text, const brace_group *group, size_t depth)
{
    const char *start = group->opener + 1;
    size_t open = 0;
    for (const char *at = start; at < group->closer; at = next_byte(at)) {
        open += *at == '{';
        open -= *at == '}';
        if (*at != ',' || open)
            continue;
        if (!expand_with(e, text, group, span_between(start, at), depth))
            return false;
        start = at + 1;
    }
    return expand_with(e, text, group, span_between(start, group->closer), depth);
}

static bool expand_range(expansion *e, const char *text, const brace_group *group, size_t depth)
{
    span first = SPAN(""), last = SPAN("");
    read_range(group, &first, &last);
    if (!expand_with(e, text, group, first, depth))
        return false;
    if (!ascii_is_letter(*first.bytes))
        return span_equals(first, last) || expand_with(e, text, group, last, depth);
    for (char letter = *first.bytes; letter != *last.bytes;) {
        letter = (char)(letter < *last.bytes ? letter + 1 : letter - 1);
        if (!expand_with(e, text, group, (span){(char[]){'\\', letter}, 2}, depth))
            return false;
    }
    return true;
}

static bool expand(expansion *e, const char *text, size_t depth)
{
    brace_group group = {0};
    if (!find_group(e, text, &group))
        return false;
    if (group.opener)
        return (group.has_comma ? expand_choices : expand_range)(e, text, &group, depth);
    if (e->made->words.count == LIMIT_BRACE_WORDS)
        return fault_set(e->error, "its braces make more than %d words", LIMIT_BRACE_WORDS);
    return names_add(&e->made->words, e->pool, text) || fault_out_of_memory(e->error);
}

bool shell_expand_braces(const char *pattern, arena *pool, brace_result *made, fault *error)
{
    return expand(&(expansion){.pool = pool, .made = made, .error = error}, pattern, 0);
}
