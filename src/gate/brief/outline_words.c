/* An outline in words, for the section "Shape" of a brief. */
#include "gate/brief/words.h"

#include "formats/json_writer.h"
#include "model/show.h"

void outline_add_bounds(buffer *out, const outline *node, const char *lead)
{
    bound min = node->likely.min;
    bound max = node->likely.max;
    if (!min.number && !max.number)
        return;
    buffer_add_string(out, lead);
    if (min.number)
        buffer_printf(out, "%s %s", min.is_exclusive ? "above" : "at least",
                      value_show(min.number).text);
    if (max.number)
        buffer_printf(out, "%s%s %s", min.number ? " and " : "",
                      max.is_exclusive ? "below" : "at most", value_show(max.number).text);
}

static void add_choices(buffer *out, const value *allowed)
{
    buffer_add_string(out, value_length(allowed) > 1 ? "one of " : "");
    for (size_t i = 0; i < value_length(allowed); i++) {
        buffer_add_string(out, i ? ", " : "");
        json_add_safe_value(out, value_item(allowed, i));
    }
}

static const char *words_for_text(const demands *likely)
{
    if (likely->is_date)
        return "a date, YYYY-MM-DD";
    return likely->is_filled ? "text that is no placeholder" : "text";
}

/* Where text will do as well as a number, as for an id, the writer is told of text alone. */
static const char *words_for_plain(const outline *node, unsigned sorts)
{
    if (sorts & SORT_TEXT)
        return words_for_text(&node->likely);
    if (sorts & SORT_NUMBER)
        return sorts & SORT_FRACTION ? "a number" : "a whole number";
    return sorts & SORT_BOOLEAN ? "true or false" : sorts ? "" : "any value";
}

/* Adds what the value at a place must be. Returns the object whose members are to follow, if there
 * is one. */
static const outline *add_sorts(buffer *out, const outline *node)
{
    unsigned sorts = outline_sorts(node);
    if (node->likely.allowed) {
        add_choices(out, node->likely.allowed);
        return NULL;
    }
    if (node->is_recursive && !sorts) {
        buffer_add_string(out, "the like of what holds it");
        return NULL;
    }
    const char *plain = words_for_plain(node, sorts);
    buffer_add_string(out, plain);
    outline_add_bounds(out, node, ", ");
    if (sorts >= SORT_LIST)
        buffer_add_string(out, *plain ? ", or " : "");
    if (sorts & SORT_OBJECT) {
        buffer_add_string(out, "an object");
        return node;
    }
    if (!(sorts & SORT_LIST))
        return NULL;
    buffer_printf(out, "a list%s%s%s", node->likely.is_nonempty ? ", not empty" : "",
                  node->likely.is_unique ? ", with no repeats" : "",
                  node->items ? "; each entry is " : "");
    return node->items ? add_sorts(out, node->items) : NULL;
}

static void add_members(buffer *out, const outline *object, size_t indent);

static void add_rest_of_line(buffer *out, const outline *node, size_t indent)
{
    const outline *object = add_sorts(out, node);
    if (node->description.length) {
        buffer_add_string(out, " (");
        text_add_escaped(out, node->description);
        buffer_add_byte(out, ')');
    }
    bool has_members = object && (object->first_member || object->any_member);
    buffer_add_string(out, has_members ? ", with:\n" : "\n");
    if (has_members)
        add_members(out, object, indent);
}

static void add_members(buffer *out, const outline *object, size_t indent)
{
    for (const outline *member = object->first_member; member; member = member->next) {
        buffer_repeat(out, ' ', indent);
        buffer_add_string(out, "- ");
        text_add_escaped(out, member->key);
        buffer_add_string(out, member->likely.is_required ? ": " : " (optional): ");
        add_rest_of_line(out, member, indent + 2);
    }
    if (object->any_member) {
        buffer_repeat(out, ' ', indent);
        buffer_add_string(out, "- keys of your own choice, each: ");
        add_rest_of_line(out, object->any_member, indent + 2);
    }
}

void outline_add_words(buffer *out, const outline *root)
{
    buffer_add_string(out, "The document is JSON: ");
    add_rest_of_line(out, root, 0);
}
