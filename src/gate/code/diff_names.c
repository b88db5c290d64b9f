#include "gate/code/diff_names.h"

#include "base/text.h"

/* Takes what follows a backslash. Returns the byte that it means, or 0 if it means none. */
static char take_escape(span *text)
{
    static const char letters[] = "abfnrtv\\\"";
    static const char meanings[] = "\a\b\f\n\r\t\v\\\"";
    const char *letter = span_first(*text) ? strchr(letters, span_first(*text)) : NULL;
    if (letter) {
        *text = span_after(*text, 1);
        return meanings[letter - letters];
    }
    int64_t code = text->length >= 3 ? ascii_fixed_number(text->bytes, 3, 8) : -1;
    if (code < 0 || code > UINT8_MAX)
        return '\0';
    *text = span_after(*text, 3);
    return (char)code;
}

static bool keep_spelling(diff_parser *in, span *text)
{
    value kept = builder_spelt(in->out, VALUE_TEXT);
    *text = value_span(&kept);
    return kept.kind == VALUE_TEXT || fault_out_of_memory(in->error);
}

static bool take_quoted(diff_parser *in, span *text, span *name)
{
    span whole = *text;
    span_take(text, "\"");
    while (!span_take(text, "\"")) {
        char byte = span_first(*text);
        *text = span_after(*text, text->length > 0);
        if (byte == '\\')
            byte = take_escape(text);
        if (!byte)
            return diff_refuse(in,
                               "the quotes or escapes of the name %s are not as git writes them",
                               text_quote(whole).text);
        buffer_add_byte(&in->out->spelling, byte);
    }
    return keep_spelling(in, name);
}

/* Refuses a control character in a name without quotes. git ends such a name at some of them, and
 * would then change another file. */
static bool check_bare(diff_parser *in, span name)
{
    for (size_t i = 0; i < name.length; i++)
        if ((unsigned char)name.bytes[i] < ' ')
            return diff_refuse(in, "the name %s holds a control character, and is not in quotes",
                               text_quote(name).text);
    return true;
}

bool diff_name_read(diff_parser *in, span text, span *name)
{
    bool is_quoted = span_first(text) == '"';
    if (!is_quoted)
        *name = span_take_until(&text, '\t');
    if (!(is_quoted ? take_quoted(in, &text, name) : check_bare(in, *name)))
        return false;
    if ((is_quoted && text.length && !span_take(&text, "\t")) || span_holds(text, SPAN("\t")))
        return diff_refuse(in, "expected nothing but a tab and a time after the name %s",
                           text_quote(*name).text);
    return name->length || diff_refuse(in, "this line lacks the name of a file");
}

span diff_name_without_prefix(span name)
{
    span_take_until(&name, '/');
    return name;
}

static size_t prefix_length(span name)
{
    return name.length - diff_name_without_prefix(name).length;
}

/* Where the first of two names ends, if they are the same but for their prefixes; or else 0. */
static size_t end_of_repeated_name(span text)
{
    size_t half = text.length / 2;
    if (span_equals((span){text.bytes, half}, span_after(text, half + (text.length > 0))))
        return half;
    size_t start = prefix_length(text);
    size_t slash = start;
    for (size_t end = start; end < text.length; end++) {
        while (slash < text.length && (slash <= end || text.bytes[slash] != '/'))
            slash++;
        if (slash < text.length && text.bytes[end] == ' ' &&
            span_equals((span){text.bytes + start, end - start}, span_after(text, slash + 1)))
            return end;
    }
    return 0;
}

static size_t end_of_first_name(span text, name_pair marked, name_pair moved)
{
    const char *quote = text.length ? memchr(text.bytes, '"', text.length) : NULL;
    if (quote)
        return (size_t)(quote - text.bytes) - 1;
    if (moved.old.length) {
        bool is_whole = text.length == moved.old.length + 1 + moved.new.length;
        return moved.old.length + (is_whole ? 0 : prefix_length(text));
    }
    return marked.old.length && marked.new.length ? marked.old.length : end_of_repeated_name(text);
}

bool diff_names_split(diff_parser *in, span text, name_pair marked, name_pair moved,
                      name_pair *names)
{
    if (!check_bare(in, text))
        return false;
    if (span_first(text) != '"') {
        size_t end = end_of_first_name(text, marked, moved);
        names->old = (span){text.bytes, end < text.length ? end : 0};
        text = span_after(text, names->old.length);
    } else if (!take_quoted(in, &text, &names->old)) {
        return false;
    }
    if (!names->old.length || !span_take(&text, " "))
        return diff_refuse(in, "the headers disagree: this line does not name the same file "
                               "twice, nor the two that the lines below it name");
    return diff_name_read(in, text, &names->new);
}

/* Turns a name into a path. Rules match paths as text, so each has one spelling: no `.`, and no
 * doubled slash. */
static bool make_path(diff_parser *in, span name, prefix_style style, span *path)
{
    buffer *tidy = &in->out->spelling;
    span rest = style == PREFIXES_PRESENT ? diff_name_without_prefix(name) : name;
    if (rest.length > LIMIT_DIFF_PATH_BYTES)
        return diff_refuse(in, "a path is longer than the limit of %d bytes",
                           LIMIT_DIFF_PATH_BYTES);
    while (rest.length) {
        span step = span_take_until(&rest, '/');
        if (span_is(step, ".."))
            return diff_refuse(in,
                               "the path %s holds '..'; make the diff at the top of the project",
                               text_quote(name).text);
        if (!step.length || span_is(step, "."))
            continue;
        buffer_add_string(tidy, tidy->length ? "/" : "");
        buffer_add(tidy, step);
    }
    if (!keep_spelling(in, path))
        return false;
    if (!path->length)
        return diff_refuse(in, "%s names no file below a prefix such as a/ or b/",
                           text_quote(name).text);
    *path = diff_valid_text(in, *path);
    return true;
}

bool diff_names_settle(diff_parser *in, name_pair names, prefix_style style, file_header *file)
{
    if (in->prefixes && in->prefixes != style)
        return diff_refuse(in, "some paths of this diff have prefixes such as a/ and b/ and some "
                               "have none, so it is unclear which files it changes");
    in->prefixes = style;
    return make_path(in, names.old, style, &file->old_path) &&
           make_path(in, names.new, style, &file->path);
}
