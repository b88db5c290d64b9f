#include "gate/report/source.h"

#include "base/pieces.h"
#include "base/text.h"
#include "gate/readers/readers.h"

#include <limits.h>
#include <unistd.h>

enum { BYTES_BEFORE = 160, MOST_VALUE_BYTES = 200, BYTES_AFTER = 120 };

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static const char *end_of_quoted(const char *start, const char *end)
{
    const char *at = start + 1;
    for (; at < end && *at != *start && !ends_line(*at); at++)
        at += *at == '\\' && *start == '"' && at + 1 < end && !ends_line(at[1]);
    return at + (at < end && *at == *start);
}

/* Guesses where a value ends, well enough to mark it in JSON, TOML and YAML alike. Of a list or an
 * object, only the opening bracket is marked. */
static const char *end_of_value(span text, const char *start)
{
    size_t left = (size_t)(text.bytes + text.length - start);
    const char *end = start + (left < MOST_VALUE_BYTES ? left : MOST_VALUE_BYTES);
    if (!left || ends_line(*start))
        return start;
    const char *at = start + 1;
    if (*start == '"' || *start == '\'')
        at = end_of_quoted(start, end);
    else if (!strchr("{[,:]}", *start))
        while (at < end && !strchr(",]}#\r\n", *at))
            at++;
    while (at > start + 1 && at[-1] == ' ')
        at--;
    while (at < start + left && at < end + 3 && text_is_continuation(*at))
        at++;
    return at;
}

static source_line line_around(span text, const char *value_start)
{
    const char *value_end = end_of_value(text, value_start);
    const char *limit = text.bytes + text.length;
    const char *start = value_start;
    const char *end = value_end;
    while (start > text.bytes && !ends_line(start[-1]) && value_start - start < BYTES_BEFORE)
        start--;
    while (end < limit && !ends_line(*end) && end - value_end < BYTES_AFTER)
        end++;
    source_line line = {.is_cut_before = start > text.bytes && !ends_line(start[-1]),
                        .is_cut_after = end < limit && !ends_line(*end)};
    if (start == text.bytes && start < value_start)
        start += text_bom_length(span_between(start, value_start));
    while (start < value_start && (text_is_continuation(*start) || *start == ' ' || *start == '\t'))
        start++;
    while (end > value_end && end < limit && text_is_continuation(*end))
        end--;
    line.text = span_between(start, end);
    line.start = (size_t)(value_start - start);
    line.end = (size_t)(value_end - start);
    return line;
}

static bool is_in_text(const finding *item)
{
    return item->culprit && !item->values->places &&
           item->culprit->offset <= item->values->text.length;
}

/* The line at a position, for an error in reading, which has no value to point at. */
static source_line line_at_position(span text, position at)
{
    const char *start = text.bytes + text_bom_length(text);
    const char *end = text.bytes + text.length;
    for (uint32_t line = 1; start && line < at.line; line++) {
        start = memchr(start, '\n', (size_t)(end - start));
        start = start ? start + 1 : NULL;
    }
    if (!start || memchr(text.bytes, '\0', text.length < 512 ? text.length : 512))
        return (source_line){0};
    return line_around(
        text, start + text_prefix(span_between(start, end), at.column - !!at.column).length);
}

/* The line of a hunk, in which all after the marker is the value. */
static source_line line_in_diff(const finding *item)
{
    if (!item->changed.line && !item->changed.removed_line)
        return (source_line){0};
    span rest = span_after(item->values->text, (size_t)item->culprit->offset - 1);
    span start = {rest.bytes, rest.length < MOST_VALUE_BYTES ? rest.length : MOST_VALUE_BYTES};
    while (start.length && start.length < rest.length &&
           text_is_continuation(rest.bytes[start.length]))
        start.length--;
    span unread = start;
    span line = span_take_line_at(&unread, '\n');
    return (source_line){line, line.length > 0, line.length,
                         .is_cut_after = line.length == start.length && rest.length > start.length};
}

source_line source_line_of(const finding *item)
{
    if (is_in_text(item) && item->values->changes)
        return line_in_diff(item);
    if (is_in_text(item))
        return line_around(item->values->text, item->values->text.bytes + item->culprit->offset);
    const input *file = item->source;
    if (!item->culprit && item->at.line && file && file->contents.bytes &&
        !input_format_of(file)->is_binary)
        return line_at_position(input_bytes(file), item->at);
    return (source_line){0};
}

size_t source_width_of(const finding *item)
{
    if (!is_in_text(item))
        return 1;
    if (item->values->changes) {
        size_t with_marker = text_character_count(line_in_diff(item).text);
        return with_marker > 1 && !item->changed.removed_line ? with_marker - 1 : 1;
    }
    const char *start = item->values->text.bytes + item->culprit->offset;
    size_t width =
        text_character_count(span_between(start, end_of_value(item->values->text, start)));
    return width ? width : 1;
}

/* Takes the next step of a path, passing over `.` and doubled slashes. Empty at the end. */
static span take_step(const char **rest)
{
    span step;
    do {
        *rest += strspn(*rest, "/");
        step = (span){*rest, strcspn(*rest, "/")};
        *rest += step.length;
    } while (span_is(step, "."));
    return step;
}

static void add_relative_path(buffer *out, const input *file)
{
    char current[PATH_MAX];
    const char *path = strcmp(file->path, "-") == 0 ? "stdin" : file->path;
    const char *folder = path[0] == '/' && getcwd(current, sizeof current) ? current : "";
    span ours = take_step(&folder);
    span step = take_step(&path);
    for (; ours.length && span_equals(ours, step); step = take_step(&path))
        ours = take_step(&folder);
    for (; ours.length; ours = take_step(&folder))
        buffer_add_string(out, "../");
    buffer_add(out, step.length ? step : SPAN("."));
    while ((step = take_step(&path)).length) {
        buffer_add_byte(out, '/');
        buffer_add(out, step);
    }
}

void source_add_path_of(buffer *out, const finding *item, const input *document)
{
    if (item->changed.file.length)
        buffer_add(out, item->changed.file);
    else
        add_relative_path(out, item->source ? item->source : document);
}
