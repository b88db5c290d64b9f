/* Tells code from comments and strings. A hunk is a fragment, so this never refuses anything: a
 * quote that does not close on its line is taken for an ordinary character. */
#include "gate/edits/study.h"

#include "base/pieces.h"
#include "base/text.h"

typedef struct {
    syntax_kind syntax;
    span closer; /* of the string or comment that is open; empty in code */
    bool is_comment, has_escapes;

    const char *at, *end;
    char *code, *bare;   /* where the next byte of each goes */
    char last;           /* the last byte of code on this line that is not blank */
    bool meets_unclosed; /* this line has a quote that does not close, so no later one is tried */
} lexer;

static bool sees(const lexer *in, span word)
{
    return word.length && span_starts_with(span_between(in->at, in->end), word);
}

/* Copies `count` bytes to the code, and if `is_bare` to the bare code too. */
static void take(lexer *in, size_t count, bool is_bare)
{
    for (; count && in->at < in->end; count--, in->at++) {
        *in->code++ = *in->at;
        if (is_bare)
            *in->bare++ = *in->at;
        if (is_bare && !is_one_of(*in->at, " \t"))
            in->last = *in->at;
    }
}

/* The delimiter of the strings that may run over several lines. */
static span long_quote(syntax_kind syntax)
{
    if (syntax == SYNTAX_PYTHON || syntax == SYNTAX_JAVA)
        return SPAN("\"\"\"");
    return syntax == SYNTAX_JAVASCRIPT || syntax == SYNTAX_GO ? SPAN("`") : SPAN("");
}

static void enter_string(lexer *in, span closer)
{
    in->closer = closer;
    in->is_comment = false;
    in->has_escapes = in->syntax != SYNTAX_GO && in->syntax != SYNTAX_RUST;
}

/* Takes one step inside a string or a comment. Whatever its delimiter, a string is two quotes in
 * the bare code. */
static void step_inside(lexer *in)
{
    bool closes = sees(in, in->closer);
    if (in->is_comment) {
        in->at += closes ? in->closer.length : 1;
    } else if (closes) {
        take(in, in->closer.length, false);
        in->last = *in->bare++ = '"';
    } else {
        take(in, *in->at == '\\' && in->has_escapes ? 2 : 1, false);
    }
    if (closes)
        in->closer = SPAN("");
}

static bool open_long_string(lexer *in, span opener, span closer)
{
    if (!sees(in, opener))
        return false;
    take(in, opener.length, false);
    *in->bare++ = '"';
    enter_string(in, closer);
    return true;
}

static bool open_comment(lexer *in, span opener, span closer)
{
    if (!sees(in, opener))
        return false;
    in->at += opener.length;
    in->closer = closer;
    in->is_comment = true;
    return true;
}

/* In Rust, the apostrophe of a lifetime opens nothing. In JavaScript, a slash opens a pattern where
 * no value stands before it. */
static bool may_open_short_string(const lexer *in)
{
    size_t left = (size_t)(in->end - in->at);
    if (*in->at == '\'' && in->syntax == SYNTAX_RUST)
        return left > 2 && (in->at[1] == '\\' || in->at[2] == '\'');
    if (*in->at == '/')
        return in->syntax == SYNTAX_JAVASCRIPT && (!in->last || is_one_of(in->last, "(,=:[!&|?"));
    return *in->at == '"' || *in->at == '\'';
}

static bool take_short_string(lexer *in)
{
    if (in->meets_unclosed || !may_open_short_string(in))
        return false;
    size_t left = (size_t)(in->end - in->at);
    size_t length = 1;
    while (length < left && in->at[length] != *in->at)
        length += in->at[length] == '\\' ? 2 : 1;
    in->meets_unclosed = length >= left;
    if (in->meets_unclosed)
        return false;
    take(in, length + 1, false);
    *in->bare++ = '"';
    in->last = *in->bare++ = '"';
    return true;
}

/* A hunk can begin inside a block comment, whose lines mostly start with a star. Go's build
 * constraints and the output of its examples are written as comments, but they are code. */
static bool sees_line_comment(const lexer *in)
{
    if (in->syntax == SYNTAX_PYTHON)
        return *in->at == '#';
    if (!in->last && *in->at == '*')
        return in->at + 1 == in->end || is_one_of(in->at[1], " /");
    if (in->syntax == SYNTAX_GO && (sees(in, SPAN("//go:build")) || sees(in, SPAN("// +build")) ||
                                    sees(in, SPAN("// Output:"))))
        return false;
    return sees(in, SPAN("//"));
}

static bool open_something(lexer *in)
{
    span quote = long_quote(in->syntax);
    if (in->syntax == SYNTAX_PYTHON && open_long_string(in, SPAN("'''"), SPAN("'''")))
        return true;
    if (in->syntax == SYNTAX_RUST && (open_long_string(in, SPAN("r##\""), SPAN("\"##")) ||
                                      open_long_string(in, SPAN("r#\""), SPAN("\"#"))))
        return true;
    return (in->syntax != SYNTAX_PYTHON && open_comment(in, SPAN("/*"), SPAN("*/"))) ||
           open_long_string(in, quote, quote) || take_short_string(in);
}

static void step_in_code(lexer *in)
{
    if (sees_line_comment(in))
        in->at = in->end;
    else if (!is_one_of(*in->at, "\"'`/r") || !open_something(in))
        take(in, 1, true);
}

/* In a file of settings the strings are what matters, so only comments are dropped. */
static void step_in_settings(lexer *in)
{
    if (!in->last && (*in->at == '#' || sees(in, SPAN("//"))))
        in->at = in->end;
    else if (!open_comment(in, SPAN("<!--"), SPAN("-->")))
        take(in, 1, true);
}

void lex_lines(study *job, syntax_kind syntax, span opening, side_id side, diff_line **lines,
               size_t count)
{
    lexer in = {.syntax = syntax};
    enter_string(&in, opening);
    for (size_t i = 0; i < count; i++) {
        span text = lines[i]->text;
        line_reading *read = &lines[i]->as[side];
        char *room = study_alloc(job, 2, text.length);
        if (!room)
            return;
        read->starts_in_string = in.closer.length && !in.is_comment;
        in.at = text.bytes + text_bom_length(text);
        in.end = text.bytes + text.length;
        in.code = room;
        in.bare = room + text.length;
        in.last = 0;
        in.meets_unclosed = false;
        while (in.at < in.end) {
            if (in.closer.length)
                step_inside(&in);
            else
                (syntax == SYNTAX_SETTINGS ? step_in_settings : step_in_code)(&in);
        }
        read->code = text_trimmed(span_between(room, in.code));
        read->bare = text_trimmed(span_between(room + text.length, in.bare));
    }
}

/* Whether the first long quote of a hunk, which stands between `before` and `after`, ends a string.
 */
static bool looks_like_closer(span previous_line, span before, span after)
{
    if (after.length)
        return is_one_of(after.bytes[0], "),;]}") || span_starts_with(after, SPAN(".format(")) ||
               (!before.length && after.bytes[0] == '.');
    if (!before.length)
        return !is_one_of(last_byte(previous_line), ":(=,[");
    while (ascii_is_letter(last_byte(before)))
        before.length--;
    before = text_trimmed(before);
    return before.length && !is_one_of(last_byte(before), "=(,[:+");
}

/* The guess is made from the lines before the change, so that no added line can steer it. */
span guess_open_string(syntax_kind syntax, diff_line **lines, size_t count)
{
    span quote = long_quote(syntax);
    for (size_t i = 0; quote.length && i < count && lines[0]->number[BEFORE] > 1; i++) {
        span text = text_trimmed(lines[i]->text);
        const char *found = memmem(text.bytes, text.length, quote.bytes, quote.length);
        if (!found)
            continue;
        span after = span_between(found + quote.length, text.bytes + text.length);
        span previous = i ? text_trimmed(lines[i - 1]->text) : SPAN(".");
        bool closes = !span_holds(after, quote) &&
                      looks_like_closer(previous, span_between(text.bytes, found), after);
        return closes ? quote : SPAN("");
    }
    return SPAN("");
}
