#include "base/regex_dialect.h"

#include "base/ascii.h"

/* Python's \s and \S as the inside of a class. Each starts and ends with a range, so that a
 * neighbouring hyphen cannot form a new one. */
#define SPACES                                                                                     \
    "\\x09-\\x0d\\x1c-\\x20\\x85\\xa0\\x{1680}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}"       \
    "\\x{2000}-\\x{200a}"
#define NOT_SPACES                                                                                 \
    "\\x00-\\x08\\x0e-\\x1b\\x21-\\x84\\x86-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}"               \
    "\\x{200b}-\\x{2027}\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}"                 \
    "\\x{3001}-\\x{10ffff}"

/* A pattern of Python's that is being rewritten. */
typedef struct {
    const char *at, *end; /* a NUL stands at `end` */
    buffer *out;
    fault *error;
    bool in_class;
    bool is_verbose; /* (?x) holds for the whole pattern */
    bool is_verbose_in_part;
} translation;

static bool copy(translation *t, size_t count)
{
    buffer_add(t->out, (span){t->at, count});
    t->at += count;
    return true;
}

static bool replace(translation *t, size_t count, const char *replacement)
{
    buffer_add_string(t->out, replacement);
    t->at += count;
    return true;
}

static bool copy_through(translation *t, const char *closer)
{
    const char *found = strstr(t->at, closer);
    return copy(t, (size_t)((found ? found + strlen(closer) : t->end) - t->at));
}

static bool translate_code_point(translation *t, int digits)
{
    if (ascii_fixed_number(t->at + 2, digits, 16) < 0)
        return fault_set(t->error, "\\%c needs %d hexadecimal digits", t->at[1], digits);
    buffer_printf(t->out, "\\x{%.*s}", digits, t->at + 2);
    t->at += 2 + digits;
    return true;
}

static bool translate_escape(translation *t)
{
    char letter = t->at[1];
    switch (letter) {
    case 'u':
        return translate_code_point(t, 4);
    case 'U':
        return translate_code_point(t, 8);
    case 'Z':
        return replace(t, 2, "\\z");
    case 'v':
        return replace(t, 2, "\\x0b");
    case 's':
        return replace(t, 2, t->in_class ? SPACES : "[" SPACES "]");
    case 'S':
        return replace(t, 2, t->in_class ? NOT_SPACES : "[^" SPACES "]");
    case 'Q':
        return copy_through(t, "\\E");
    case '\0':
        return copy(t, 1);
    default:
        if (t->at[2] == '{' && strchr("pPxogkN", letter))
            return copy_through(t, "}");
        return copy(t, 2);
    }
}

static bool refuse_posix_class(translation *t)
{
    return fault_set(t->error, "Python reads [:name:] as a set of letters and PCRE2 as a named "
                               "class; write a range such as [A-Za-z], or \\p{L}");
}

static bool translate_in_class(translation *t)
{
    if (*t->at == '[') {
        const char *after_name = t->at + 1 + strspn(t->at + 1, ":^<>abcdefghijklmnopqrstuvwxyz");
        if (t->at[1] == ':' && after_name > t->at + 3 && after_name[-1] == ':' &&
            *after_name == ']')
            return refuse_posix_class(t);
        return replace(t, 1, "\\[");
    }
    t->in_class = *t->at != ']';
    return copy(t, 1);
}

static bool open_class(translation *t)
{
    t->in_class = true;
    copy(t, t->at[1] == '^' ? 2 : 1);
    /* Each of these is an ordinary member here for Python. PCRE2 may take the last three for the
     * start of a POSIX class. */
    if (!*t->at || !strchr("]:.=", *t->at))
        return true;
    buffer_add_byte(t->out, '\\');
    return copy(t, 1);
}

/* Python's {,3} starts at zero, and its "{1, 3}" is plain text. PCRE2's versions differ on both. */
static bool translate_brace(translation *t)
{
    const char *after_min = ascii_skip_digits(t->at + 1);
    const char *closer = *after_min == ',' ? ascii_skip_digits(after_min + 1) : after_min;
    if (*closer != '}' || closer == t->at + 1)
        return replace(t, 1, "\\{");
    return replace(t, 1, after_min == t->at + 1 ? "{0" : "{");
}

static bool translate_group(translation *t, bool at_start)
{
    if (t->at[1] != '?')
        return copy(t, 1);
    if (t->at[2] == '#')
        return copy_through(t, ")");
    size_t flags = strspn(t->at + 2, "aimsxnJU-^");
    if (memchr(t->at + 2, 'x', flags)) {
        bool is_global = at_start && t->at[2 + flags] == ')' && !memchr(t->at + 2, '-', flags);
        t->is_verbose |= is_global;
        t->is_verbose_in_part |= !is_global;
    }
    return copy(t, 2);
}

/* A comment may hold brackets, so it has to be told from the pattern around it. */
static bool translate_hash(translation *t)
{
    if (t->is_verbose_in_part)
        return fault_set(t->error, "with the x flag on a part of the pattern, # is unclear; start "
                                   "the pattern with (?x), or write \\#");
    return t->is_verbose ? copy_through(t, "\n") : copy(t, 1);
}

static bool translate_next(translation *t)
{
    if (*t->at == '\\')
        return translate_escape(t);
    if (t->in_class)
        return translate_in_class(t);
    switch (*t->at) {
    case '[':
        return open_class(t);
    case '{':
        return translate_brace(t);
    case '(':
        return translate_group(t, t->out->length == 0);
    case '#':
        return translate_hash(t);
    default:
        return copy(t, 1);
    }
}

bool regex_translate(span pattern, buffer *out, fault *error)
{
    if (memchr(pattern.bytes, '\0', pattern.length))
        return fault_set(error, "it holds a NUL character; write \\x00 in a literal string");
    buffer terminated = {0};
    buffer_add(&terminated, pattern);
    const char *start = buffer_string(&terminated);
    translation t = {.at = start, .end = start + terminated.length, .out = out, .error = error};
    bool ok = true;
    while (ok && t.at < t.end)
        ok = translate_next(&t);
    if (terminated.failed || out->failed)
        ok = fault_out_of_memory(error);
    buffer_free(&terminated);
    return ok;
}
