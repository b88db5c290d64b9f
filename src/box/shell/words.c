/* Words: quoting, patterns and assignments. */
#include "box/shell/parser.h"

shell_part *parse_add_part(shell_parser *p, part_tail *tail, shell_part_kind kind, span text)
{
    shell_part *part = scan_allocate(p, sizeof *part);
    if (part) {
        *part = (shell_part){.kind = kind, .text = text};
        *tail->next = part;
        tail->next = &part->next;
    }
    return part;
}

/* Takes one byte whatever it is, then all up to one of `stops`. */
static bool take_run(shell_parser *p, part_tail *tail, shell_part_kind kind, const char *stops)
{
    const char *start = p->at++;
    while (p->at < p->end && !byte_is_one_of(*p->at, stops))
        p->at++;
    return parse_add_part(p, tail, kind, span_between(start, p->at));
}

/* A backslash before a byte that is not `escapable` stands for itself. NULL means every byte. */
static bool take_escape(shell_parser *p, part_tail *tail, const char *escapable)
{
    if (p->at + 1 < p->end && (!escapable || byte_is_one_of(p->at[1], escapable)))
        p->at++;
    return parse_add_part(p, tail, PART_QUOTED, (span){p->at++, 1});
}

/* Within "${x:-'...'}" and arithmetic, single quotes hide a closer but do not stop expansion. */
static bool take_single_quoted(shell_parser *p, part_tail *tail, bool still_expands)
{
    const char *start = p->at + 1;
    const char *closer = memchr(start, '\'', (size_t)(p->end - start));
    if (!closer)
        return fault_set(p->error, "a `'` is missing");
    p->at = closer + 1;
    shell_parser inside = scan_nested(p, span_between(start, closer));
    return still_expands
               ? parse_quoted_text(&inside, tail, '\0')
               : parse_add_part(p, tail, PART_QUOTED, span_between(start, closer)) != NULL;
}

static bool take_quoted_piece(shell_parser *p, part_tail *tail, char closer)
{
    if (*p->at == '\\')
        return take_escape(p, tail, closer ? "$`\\\"" : "$`\\");
    if (*p->at == '$' || *p->at == '`')
        return parse_expansion(p, tail, true);
    return take_run(p, tail, PART_QUOTED, "\\$`\"");
}

bool parse_quoted_text(shell_parser *p, part_tail *tail, char closer)
{
    /* An empty part comes first, so that even "" counts as a word, and as quoted. */
    if (!parse_add_part(p, tail, PART_QUOTED, SPAN("")))
        return false;
    while (scan_peek(p) && *p->at != closer)
        if (!take_quoted_piece(p, tail, closer))
            return false;
    return !closer || scan_expect(p, "\"");
}

static bool take_piece(shell_parser *p, part_tail *tail, bool is_quoted)
{
    if (scan_take(p, "$'"))
        return parse_escaped_string(p, tail);
    if (scan_take(p, "\"") || scan_take(p, "$\""))
        return parse_quoted_text(p, tail, '"');
    if (!is_quoted && scan_take(p, "<("))
        return parse_substitution(p, tail, PART_PIPE_FROM);
    if (!is_quoted && scan_take(p, ">("))
        return parse_substitution(p, tail, PART_PIPE_TO);
    switch (*p->at) {
    case '\\':
        return take_escape(p, tail, NULL);
    case '\'':
        return take_single_quoted(p, tail, is_quoted);
    case '$':
    case '`':
        return parse_expansion(p, tail, is_quoted);
    default:
        return take_run(p, tail, PART_BARE, " \t\n;&|<>()[]}\\'\"$`?*+@!");
    }
}

bool parse_enclosed(shell_parser *p, part_tail *tail, char opener, char closer, bool is_quoted)
{
    if (!scan_enter(p))
        return false;
    size_t open = 0;
    bool ok = true;
    while (ok && scan_peek(p) && (*p->at != closer || open)) {
        open += *p->at == opener;
        open -= *p->at == closer;
        ok = take_piece(p, tail, is_quoted);
    }
    return scan_leave(p, ok && scan_expect(p, (char[]){closer, '\0'}));
}

static bool take_pattern_opener(shell_parser *p)
{
    return byte_is_one_of(*p->at, "?*+@!") && scan_take(p, (char[]){*p->at, '(', '\0'});
}

/* An extended pattern is kept as `?*`, a wildcard that need not match everything. */
static bool take_pattern_group(shell_parser *p, part_tail *tail)
{
    shell_part *group = parse_add_part(p, tail, PART_BARE, SPAN("?*"));
    return group && parse_enclosed(p, &(part_tail){&group->inner}, '(', ')', false);
}

static bool take_rest_of_word(shell_parser *p, part_tail *tail)
{
    while (!byte_ends_word(scan_peek(p)) || scan_match(p, "<(") || scan_match(p, ">("))
        if (!(take_pattern_opener(p) ? take_pattern_group(p, tail) : take_piece(p, tail, false)))
            return false;
    return true;
}

static bool take_regex(shell_parser *p, part_tail *tail)
{
    while (!byte_ends_word(scan_peek(p)) || byte_is_one_of(scan_peek(p), "(|"))
        if (!(scan_take(p, "(") ? parse_enclosed(p, tail, '(', ')', false)
                                : take_piece(p, tail, false)))
            return false;
    return true;
}

static shell_word *read_word(shell_parser *p, bool (*take)(shell_parser *, part_tail *))
{
    scan_skip_blanks(p);
    const char *start = p->at;
    shell_word *word = scan_allocate(p, sizeof *word);
    if (!word || !take(p, &(part_tail){&word->parts}) || (p->at == start && !scan_unexpected(p)))
        return NULL;
    word->source = span_between(start, p->at);
    return word;
}

shell_word *parse_word(shell_parser *p)
{
    return read_word(p, take_rest_of_word);
}

shell_word *parse_regex(shell_parser *p)
{
    return read_word(p, take_regex);
}

bool parse_sees_assignment(shell_parser *p, bool is_before_command)
{
    shell_parser ahead = *p;
    ahead.at = scan_name_end(p, p->at);
    /* Before a command, bash reads a subscript to its closing bracket, past any blank, `;` or
     * `#`. */
    bool has_subscript = is_before_command && scan_match(&ahead, "[");
    return ahead.at != p->at &&
           (has_subscript || scan_match(&ahead, "=") || scan_match(&ahead, "+="));
}

static bool take_array(shell_parser *p, part_tail *tail)
{
    shell_part *array = parse_add_part(p, tail, PART_COMPUTED, SPAN(""));
    if (!array)
        return false;
    part_tail items = {&array->inner};
    while (scan_skip_lines(p)) {
        if (!scan_sees_word(p))
            return scan_expect(p, ")");
        if (!take_rest_of_word(p, &items))
            return false;
    }
    return false;
}

static bool take_assignment(shell_parser *p, part_tail *tail)
{
    span name = span_between(p->at, scan_name_end(p, p->at));
    p->at += name.length;
    if (!parse_add_part(p, tail, PART_BARE, name))
        return false;
    if (scan_take(p, "[") && !parse_enclosed(p, tail, '[', ']', true))
        return false;
    scan_take(p, "+");
    if (!scan_expect(p, "=") || !parse_add_part(p, tail, PART_BARE, SPAN("=")))
        return false;
    return scan_take(p, "(") ? take_array(p, tail) : take_rest_of_word(p, tail);
}

shell_word *parse_assignment(shell_parser *p)
{
    return read_word(p, take_assignment);
}
