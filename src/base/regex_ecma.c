/* Rewrites a pattern of JSON Schema for PCRE2; see regex_dialect.h. */
#include "base/regex_dialect.h"

/* ECMA-262's \s and \S as the inside of a class. */
#define SPACES                                                                                     \
    "\\x09-\\x0d\\x20\\xa0\\x{1680}\\x{202f}\\x{205f}\\x{3000}\\x{feff}\\x{2028}\\x{2029}"         \
    "\\x{2000}-\\x{200a}"
#define NOT_SPACES                                                                                 \
    "\\x00-\\x08\\x0e-\\x1f\\x21-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"       \
    "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}"                 \
    "\\x{ff00}-\\x{10ffff}"

/* PCRE2 knows the general categories only by their short names. */
static const char categories[] =
    " Letter=L Cased_Letter=L& LC=L& Uppercase_Letter=Lu Lowercase_Letter=Ll Titlecase_Letter=Lt"
    " Modifier_Letter=Lm Other_Letter=Lo Mark=M Combining_Mark=M Nonspacing_Mark=Mn"
    " Spacing_Mark=Mc Enclosing_Mark=Me Number=N Decimal_Number=Nd digit=Nd Letter_Number=Nl"
    " Other_Number=No Punctuation=P punct=P Connector_Punctuation=Pc Dash_Punctuation=Pd"
    " Open_Punctuation=Ps Close_Punctuation=Pe Initial_Punctuation=Pi Final_Punctuation=Pf"
    " Other_Punctuation=Po Symbol=S Math_Symbol=Sm Currency_Symbol=Sc Modifier_Symbol=Sk"
    " Other_Symbol=So Separator=Z Space_Separator=Zs Line_Separator=Zl Paragraph_Separator=Zp"
    " Other=C Control=Cc cntrl=Cc Format=Cf Surrogate=Cs Private_Use=Co Unassigned=Cn";

typedef struct {
    const char *at; /* the pattern is followed by a NUL */
    buffer *out;
    fault *error;
    bool in_class;
} rewriter;

static bool put(rewriter *r, size_t taken, span text)
{
    buffer_add(r->out, text);
    r->at += taken;
    return true;
}

static span short_category(span name)
{
    const span prefixes[] = {SPAN("General_Category="), SPAN("gc=")};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(name, prefixes[i]))
            name = (span){name.bytes + prefixes[i].length, name.length - prefixes[i].length};
    for (const char *entry = categories; entry; entry = strchr(entry + 1, ' ')) {
        const char *equals = strchr(entry, '=');
        if (span_equals(span_between(entry + 1, equals), name))
            return (span){equals + 1, strcspn(equals + 1, " ")};
    }
    return name;
}

static bool rewrite_property(rewriter *r)
{
    const char *closer = r->at[2] == '{' ? strchr(r->at, '}') : NULL;
    if (!closer)
        return put(r, 2, (span){r->at, 2});
    put(r, 3, (span){r->at, 3});
    return put(r, (size_t)(closer - r->at), short_category(span_between(r->at, closer))) &&
           put(r, 1, SPAN("}"));
}

static int64_t code_unit_at(const char *at)
{
    return at[0] == '\\' && at[1] == 'u' ? ascii_fixed_number(at + 2, 4, 16) : -1;
}

static bool rewrite_code_point(rewriter *r)
{
    const char *closer = r->at[2] == '{' ? strchr(r->at, '}') : NULL;
    if (closer)
        return put(r, 2, SPAN("\\x")) &&
               put(r, (size_t)(closer + 1 - r->at), span_between(r->at, closer + 1));
    int64_t code = code_unit_at(r->at);
    if (code < 0)
        return fault_set(r->error, "\\u needs 4 hexadecimal digits");
    r->at += 6;
    int64_t second = code_unit_at(r->at);
    if (code >> 10 == 0xd800 >> 10 && second >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (second & 0x3ff);
        r->at += 6;
    }
    buffer_printf(r->out, "\\x{%x}", (unsigned)code);
    return true;
}

/* Beside a class such as \w, a hyphen is itself. PCRE2 takes it for a bad range. */
static bool rewrite_class_escape(rewriter *r, span replacement)
{
    put(r, 2, replacement);
    return !r->in_class || *r->at != '-' || put(r, 1, SPAN("\\-"));
}

static bool rewrite_escape(rewriter *r)
{
    char letter = r->at[1];
    switch (letter) {
    case 'u':
        return rewrite_code_point(r);
    case 'p':
    case 'P':
        return rewrite_property(r);
    case 'v':
        return put(r, 2, SPAN("\\x0b"));
    case 's':
        return rewrite_class_escape(r, r->in_class ? SPAN(SPACES) : SPAN("[" SPACES "]"));
    case 'S':
        return rewrite_class_escape(r, r->in_class ? SPAN(NOT_SPACES) : SPAN("[^" SPACES "]"));
    case '\0':
        return put(r, 1, SPAN("\\"));
    default:
        if (strchr("dDwW", letter))
            return rewrite_class_escape(r, (span){r->at, 2});
        if (ascii_is_letter(letter) && !strchr("bBcfknrtx", letter))
            return fault_set(r->error, "\\%c means nothing in JSON Schema's patterns", letter);
        return put(r, 2, (span){r->at, 2});
    }
}

static bool rewrite_next(rewriter *r)
{
    char next = *r->at;
    if (next == '\\')
        return rewrite_escape(r);
    if (next == '\0')
        return put(r, 1, SPAN("\\x00"));
    /* PCRE2 may take these for a part of a POSIX class. */
    if (r->in_class && strchr("[:.=", next))
        buffer_add_byte(r->out, '\\');
    else if (!r->in_class && next == '.')
        return put(r, 1, SPAN("[^\\n\\r\\x{2028}\\x{2029}]"));
    else if (!r->in_class && next == '{' && r->at[1] == ',')
        return fault_set(r->error, "dialects differ on {,n}; write {0,n}");
    r->in_class = r->in_class ? next != ']' : next == '[';
    return put(r, 1, (span){r->at, 1});
}

bool regex_translate_ecma(span pattern, buffer *out, fault *error)
{
    buffer copy = {0};
    buffer_add(&copy, pattern);
    rewriter r = {.at = buffer_string(&copy), .out = out, .error = error};
    bool ok = true;
    for (const char *end = r.at + copy.length; ok && r.at < end;)
        ok = rewrite_next(&r);
    ok = copy.failed || out->failed ? fault_out_of_memory(error) : ok;
    buffer_free(&copy);
    return ok;
}
