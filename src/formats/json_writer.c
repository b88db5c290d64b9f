#include "formats/json_writer.h"

#include "base/text.h"
#include "formats/json_string.h"
#include "model/show.h"

void json_add_text(buffer *out, span text)
{
    buffer_add_byte(out, '"');
    json_add_escaped(out, text);
    buffer_add_byte(out, '"');
}

/* Whether text is all printable ASCII with no quote or backslash, as most is. The loop has no
 * branch, so that the compiler takes many bytes at a time. */
static bool needs_no_escape(span text)
{
    unsigned char is_special = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        is_special |= (unsigned char)((byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\'));
    }
    return !is_special;
}

static void add_safely_escaped(buffer *out, span text)
{
    const char *end = text.bytes + text.length;
    const char *unwritten = text.bytes;
    for (const char *at = text.bytes; at < end;) {
        int32_t code_point = (unsigned char)*at;
        size_t length = code_point < 0x80 ? 1 : text_decode(span_between(at, end), &code_point);
        const char *next = at + (length ? length : 1);
        if (length == 0 || (code_point >= 0x7f && text_is_unsafe(code_point))) {
            json_add_escaped(out, span_between(unwritten, at));
            buffer_printf(out, "\\u%04x", length ? (unsigned)code_point : 0xfffdU);
            unwritten = next;
        }
        at = next;
    }
    json_add_escaped(out, span_between(unwritten, end));
}

void json_add_safe_text(buffer *out, span text)
{
    buffer_add_byte(out, '"');
    if (needs_no_escape(text))
        buffer_add(out, text);
    else
        add_safely_escaped(out, text);
    buffer_add_byte(out, '"');
}

typedef struct {
    buffer *out;
    output *stream; /* which `out` is flushed to as it fills; may be NULL */
    bool is_safe, is_indented;
} style;

static void start_line(const style *how, size_t depth)
{
    if (how->stream)
        output_flush_if_full(how->stream);
    if (!how->is_indented)
        return;
    buffer_add_byte(how->out, '\n');
    buffer_repeat(how->out, ' ', 2 * depth);
}

static void add_scalar(const style *how, const value *node)
{
    if (node->kind == VALUE_NUMBER)
        buffer_add(how->out, value_span(node));
    else if (node->kind != VALUE_TEXT)
        buffer_add_string(how->out, value_kind_name(node));
    else if (how->is_safe)
        json_add_safe_text(how->out, value_span(node));
    else
        json_add_text(how->out, value_span(node));
}

static void add_value(const style *how, const value *node, size_t depth)
{
    if (!value_is_container(node)) {
        add_scalar(how, node);
        return;
    }
    bool is_object = node->kind == VALUE_OBJECT;
    buffer_add_byte(how->out, is_object ? '{' : '[');
    for (size_t i = 0; i < value_length(node); i++) {
        if (i > 0)
            buffer_add_byte(how->out, ',');
        start_line(how, depth + 1);
        if (is_object) {
            add_scalar(how, value_key_at(node, i));
            buffer_add_string(how->out, how->is_indented ? ": " : ":");
        }
        add_value(how, value_child_at(node, i), depth + 1);
    }
    if (value_length(node))
        start_line(how, depth);
    buffer_add_byte(how->out, is_object ? '}' : ']');
}

void json_add_value(buffer *out, const value *node)
{
    add_value(&(style){out, .is_safe = false}, node, 0);
}

void json_add_safe_value(buffer *out, const value *node)
{
    add_value(&(style){out, .is_safe = true}, node, 0);
}

void json_write_indented(output *out, const value *node)
{
    add_value(&(style){&out->pending, out, .is_safe = true, .is_indented = true}, node, 0);
}

void json_write_compact(output *out, const value *node)
{
    add_value(&(style){&out->pending, out, .is_safe = true}, node, 0);
}

static bool holds_containers(const value *node)
{
    for (size_t i = 0; value_is_container(node) && i < value_length(node); i++)
        if (value_is_container(value_child_at(node, i)))
            return true;
    return false;
}

/* The document, and each list of objects in it, has a line for each part. */
static void add_readable(buffer *out, const value *node, size_t depth, bool is_on_one_line)
{
    if (!value_is_container(node)) {
        json_add_safe_value(out, node);
        return;
    }
    bool is_object = node->kind == VALUE_OBJECT;
    is_on_one_line |= value_length(node) == 0 || (depth && !holds_containers(node));
    buffer_add_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < value_length(node); i++) {
        buffer_add_string(out, is_on_one_line ? (i ? ", " : "") : (i ? ",\n" : "\n"));
        buffer_repeat(out, ' ', is_on_one_line ? 0 : 2 * depth + 2);
        if (is_object) {
            json_add_safe_value(out, value_key_at(node, i));
            buffer_add_string(out, ": ");
        }
        add_readable(out, value_child_at(node, i), depth + 1, is_on_one_line || !is_object);
    }
    buffer_add_string(out, is_on_one_line ? "" : "\n");
    buffer_repeat(out, ' ', is_on_one_line ? 0 : 2 * depth);
    buffer_add_byte(out, is_object ? '}' : ']');
}

void json_add_readable(buffer *out, const value *document)
{
    add_readable(out, document, 0, false);
}
