/* What starts with `$` or a backtick. */
#include "box/shell/parser.h"

#define SPECIAL_PARAMETERS "@*#?-$!0123456789"

bool parse_substitution(shell_parser *p, part_tail *tail, shell_part_kind kind)
{
    shell_part *part = parse_add_part(p, tail, kind, SPAN(""));
    if (!part || !scan_enter(p))
        return false;
    /* A line break in here does not start the here-documents of the command around it. */
    shell_parser inside = scan_nested(p, span_between(p->at, p->end));
    inside.is_in_substitution = true;
    bool ok = parse_list(&inside, &part->script) && scan_expect(&inside, ")") &&
              (!inside.pending || fault_set(p->error, "a here-document has no end"));
    p->at = inside.at;
    return scan_leave(p, ok);
}

static const char *find_unescaped(const char *at, const char *end, char wanted)
{
    for (; at < end && *at != wanted; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

/* The shell removes one level of backslashes first, and only then parses what is left. */
static bool take_backticks(shell_parser *p, part_tail *tail, bool is_quoted)
{
    const char *closer = find_unescaped(p->at, p->end, '`');
    if (closer == p->end)
        return fault_set(p->error, "a backtick is missing");
    char *text = scan_allocate(p, (size_t)(closer - p->at) + 1);
    shell_part *part = text ? parse_add_part(p, tail, PART_OUTPUT, SPAN("")) : NULL;
    if (!part || !scan_enter(p))
        return false;
    size_t length = 0;
    for (; p->at < closer; p->at++) {
        p->at += *p->at == '\\' && byte_is_one_of(p->at[1], is_quoted ? "$`\\\"" : "$`\\");
        text[length++] = *p->at;
    }
    p->at = closer + 1;
    shell_parser inside = scan_nested(p, (span){text, length});
    return scan_leave(p, parse_script(&inside, &part->script));
}

/* This counts parentheses, as bash does. Trying one reading and then the other would double the
 * time at each level. A byte is counted against `lookahead_left` once for each `((` around it, so
 * that runs out only if parentheses in comments or here-documents make them seem nested beyond the
 * limit. */
bool parse_sees_arithmetic(const shell_parser *p)
{
    shell_parser ahead = *p;
    if (!scan_take(&ahead, "(("))
        return false;
    for (size_t open = 1; open && ahead.at < p->end;) {
        char byte = *ahead.at++;
        if (byte == '"' || byte == '\'')
            ahead.at = find_unescaped(ahead.at, p->end, byte);
        ahead.at += byte_is_one_of(byte, "\"'\\") && ahead.at < p->end;
        open += byte == '(';
        open -= byte == ')';
    }
    size_t counted = (size_t)(ahead.at - p->at);
    *p->lookahead_left -= counted < *p->lookahead_left ? counted : *p->lookahead_left;
    return !*p->lookahead_left || ahead.at == p->end || scan_match(&ahead, ")");
}

static bool take_computed(shell_parser *p, part_tail *tail, char opener, char closer)
{
    shell_part *part = parse_add_part(p, tail, PART_COMPUTED, SPAN(""));
    return part && parse_enclosed(p, &(part_tail){&part->inner}, opener, closer, true);
}

bool parse_arithmetic(shell_parser *p, part_tail *tail)
{
    if (!*p->lookahead_left)
        return scan_too_deep(p);
    return scan_expect(p, "((") && take_computed(p, tail, '(', ')') && scan_expect(p, ")");
}

static span take_parameter_name(shell_parser *p)
{
    bool is_special = byte_is_one_of(scan_peek(p), SPECIAL_PARAMETERS);
    const char *start = p->at;
    p->at = is_special ? start + 1 : scan_name_end(p, start);
    return span_between(start, p->at);
}

/* True if what follows the name leaves a value that is set as it is, but for a final slash. */
static bool keeps_value(const shell_parser *p)
{
    static const char *const operators[] = {"}", ":-", ":?", ":=", "-", "?", "=", "%/}"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (scan_match(p, operators[i]))
            return true;
    return false;
}

static bool take_braced_parameter(shell_parser *p, part_tail *tail, bool is_quoted)
{
    span name = take_parameter_name(p);
    bool is_named = name.length && !byte_is_one_of(name.bytes[0], SPECIAL_PARAMETERS);
    if (!name.length || (is_named && !byte_is_one_of(scan_peek(p), "}:-=?+#%/^,~@[")))
        return scan_unexpected(p);
    shell_part *part =
        parse_add_part(p, tail, keeps_value(p) ? PART_PARAMETER : PART_COMPUTED, name);
    /* A pattern, unlike a default value, has its own quoting even between double quotes. */
    bool is_pattern = is_named && byte_is_one_of(scan_peek(p), "#%/");
    return part &&
           parse_enclosed(p, &(part_tail){&part->inner}, '\0', '}', is_quoted && !is_pattern);
}

bool parse_expansion(shell_parser *p, part_tail *tail, bool is_quoted)
{
    if (*p->at++ == '`')
        return take_backticks(p, tail, is_quoted);
    if (parse_sees_arithmetic(p))
        return parse_arithmetic(p, tail);
    if (scan_take(p, "("))
        return parse_substitution(p, tail, PART_OUTPUT);
    if (scan_take(p, "["))
        return take_computed(p, tail, '[', ']');
    if (scan_take(p, "{"))
        return take_braced_parameter(p, tail, is_quoted);
    span name = take_parameter_name(p);
    return name.length ? parse_add_part(p, tail, PART_PARAMETER, name)
                       : parse_add_part(p, tail, PART_QUOTED, SPAN("$"));
}
