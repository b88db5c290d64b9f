#include "formats/toml_writer.h"

#include "base/text.h"
#include "formats/json_string.h"
#include "formats/json_writer.h"

/* TOML takes JSON's escapes, and demands one for DEL as well. */
static void add_text(buffer *out, span text)
{
    const char *end = text.bytes + text.length;
    buffer_add_byte(out, '"');
    for (const char *del; (del = memchr(text.bytes, '\x7f', text.length));) {
        json_add_escaped(out, span_between(text.bytes, del));
        buffer_add_string(out, "\\u007f");
        text = span_between(del + 1, end);
    }
    json_add_escaped(out, text);
    buffer_add_byte(out, '"');
}

/* The text of {"$date": TEXT}, if nothing in it could be taken for more than a date or a time. */
static const value *date_in(const value *node)
{
    const value *text = value_get(node, SPAN("$date"));
    if (!value_is(text, VALUE_TEXT) || value_length(node) != 1)
        return NULL;
    for (size_t i = 0; i < value_length(text); i++)
        if (!text->bytes[i] || !strchr("0123456789-:.+TZ ", text->bytes[i]))
            return NULL;
    return text;
}

static const value *add_value(buffer *out, const value *node, const value *key);

static const value *add_member(buffer *out, const value *object, size_t index)
{
    const value *key = value_key_at(object, index);
    add_text(out, value_span(key));
    buffer_add_string(out, " = ");
    return add_value(out, value_member_at(object, index), key);
}

/* Adds a value, above which `key` is the nearest. Returns the key of the first null in it, or NULL
 * if there is none. */
static const value *add_value(buffer *out, const value *node, const value *key)
{
    if (!value_is_container(node)) {
        if (node->kind == VALUE_TEXT)
            add_text(out, value_span(node));
        else
            json_add_value(out, node);
        return node->kind == VALUE_NULL ? key : NULL;
    }
    const value *date = date_in(node);
    if (date) {
        buffer_add(out, value_span(date));
        return NULL;
    }
    bool is_list = node->kind == VALUE_LIST;
    const value *unspelt = NULL;
    buffer_add_byte(out, is_list ? '[' : '{');
    for (size_t i = 0; !unspelt && i < value_length(node); i++) {
        buffer_add_string(out, i ? ", " : "");
        unspelt = is_list ? add_value(out, value_item(node, i), key) : add_member(out, node, i);
    }
    buffer_add_byte(out, is_list ? ']' : '}');
    return unspelt;
}

bool toml_add_document(buffer *out, const value *root, fault *error)
{
    if (root->kind != VALUE_OBJECT)
        return fault_set(error, "a policy is an object, with a member for each of its tables");
    for (size_t i = 0; i < value_length(root); i++) {
        const value *unspelt = add_member(out, root, i);
        if (unspelt)
            return fault_set(error, "a policy cannot hold null, but %s does; leave it out",
                             text_quote(value_span(unspelt)).text);
        buffer_add_byte(out, '\n');
    }
    return true;
}
