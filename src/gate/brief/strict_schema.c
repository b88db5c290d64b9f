/* The schema that a model's service enforces as the model writes.
 *
 * OpenAI wants every object closed and every key required, so an optional key is one that may be
 * null. Anthropic takes no bounds, which therefore go into descriptions, and only a few keys that
 * may be of two types. docs/reference/briefs.md lists the limits, with their sources. */
#include "gate/brief/schemas.h"

#include "base/ascii.h"
#include "gate/brief/words.h"

enum {
    MOST_UNIONS = 16,
    MOST_LEVELS = 10,
    MOST_PROPERTIES = 5000,
    MOST_CHOICES = 1000,
    MOST_CHOICES_OF_ONE = 250, /* beyond this, their length has a limit of its own */
    MOST_CHARACTERS = 120000,
    LONGEST_TITLE = 64,
};

/* The schema that is being written, and how much of each limit it has used. A union is a key that
 * may be null. */
typedef struct {
    tree_builder *out;
    size_t unions_left, unions_wanted;
    size_t properties, choices, characters;
    bool is_too_deep;
} writer;

static bool may_be_null(const outline *node)
{
    return !node->likely.is_required && !node->likely.bars_null;
}

/* An empty list, or empty text, can often say "none" as well as null can. */
static bool has_empty_form(const outline *node)
{
    const demands *likely = &node->likely;
    sort first = outline_first_sort(node);
    bool is_free_text = outline_sorts(node) == SORT_TEXT && !likely->is_date && !likely->allowed &&
                        !likely->pattern.length;
    return !likely->is_nonempty && (first == SORT_LIST || is_free_text);
}

/* No strict schema can be recursive, so an optional key that leads back is left out. */
static bool is_left_out(const outline *node)
{
    return !node->likely.is_required &&
           (node->is_recursive || (node->items && node->items->is_recursive));
}

static size_t count_nullable(const outline *node)
{
    size_t count = node->items ? count_nullable(node->items) : 0;
    count += node->any_member && !node->first_member ? count_nullable(node->any_member) : 0;
    for (const outline *member = node->first_member; member; member = member->next)
        if (!is_left_out(member))
            count += count_nullable(member) + (may_be_null(member) && !has_empty_form(member));
    return count;
}

/* Whether this key gets one of the few unions. Keys that have no other way to say "none" come
 * first. */
static bool take_union(writer *w, const outline *node)
{
    bool needs_one = !has_empty_form(node);
    bool is_granted = w->unions_left > (needs_one ? 0 : w->unions_wanted);
    w->unions_wanted -= needs_one && w->unions_wanted;
    w->unions_left -= is_granted;
    return is_granted;
}

static value schema_of(writer *w, const outline *node, bool is_nullable, size_t level);

static void put_member(writer *w, span key, const outline *member, size_t level)
{
    bool is_nullable = may_be_null(member) && take_union(w, member);
    if (may_be_null(member) && !is_nullable && !has_empty_form(member))
        return;
    w->properties++;
    w->characters += key.length;
    builder_put(w->out, key, schema_of(w, member, is_nullable, level + 1));
}

static void put_members(writer *w, const outline *node, size_t level)
{
    tree_builder *out = w->out;
    size_t mark = builder_open(out);
    for (const outline *member = node->first_member; member; member = member->next)
        if (!is_left_out(member))
            put_member(w, member->key, member, level);
    if (node->any_member && !node->first_member)
        builder_put(out, outline_free_key(node), schema_of(w, node->any_member, false, level + 1));
    value properties = builder_close_object(out, mark);
    builder_put(out, SPAN("properties"), properties);
    mark = builder_open(out);
    for (size_t i = 0; i < value_length(&properties); i++)
        builder_add(out, *value_key_at(&properties, i));
    builder_put(out, SPAN("required"), builder_close_list(out, mark));
    builder_put(out, SPAN("additionalProperties"), builder_flag(out, false));
}

static bool may_list_choices(writer *w, const outline *node, sort first)
{
    const value *allowed = node->likely.allowed;
    if (!allowed || value_length(allowed) >= MOST_CHOICES_OF_ONE ||
        w->choices + value_length(allowed) >= MOST_CHOICES)
        return false;
    for (size_t i = 0; i < value_length(allowed); i++) {
        const value *choice = value_item(allowed, i);
        if (choice->kind != VALUE_NULL && !(sort_of_value(choice) & first))
            return false;
        w->characters += value_length(choice);
    }
    w->choices += value_length(allowed) + 1;
    return true;
}

static void put_description(tree_builder *out, const outline *node)
{
    buffer_add(&out->spelling, node->description);
    outline_add_bounds(&out->spelling, node, node->description.length ? "; " : "");
    if (out->spelling.length)
        builder_put(out, SPAN("description"), builder_spelt(out, VALUE_TEXT));
}

static void put_type(writer *w, const outline *node, size_t level)
{
    static const outline anything;
    tree_builder *out = w->out;
    sort first = outline_first_sort(node);
    builder_put(out, SPAN("type"), schema_type_name(out, first));
    w->is_too_deep |= first >= SORT_LIST && level > MOST_LEVELS;
    if (first == SORT_OBJECT)
        put_members(w, node, level);
    if (first == SORT_LIST)
        builder_put(out, SPAN("items"),
                    schema_of(w, node->items ? node->items : &anything, false, level + 1));
    if (first == SORT_LIST && node->likely.is_nonempty)
        builder_put(out, SPAN("minItems"), builder_count(out, 1));
    if (first < SORT_LIST && may_list_choices(w, node, first))
        schema_put_choices(out, node->likely.allowed, false);
    else if (first == SORT_TEXT && node->likely.is_date)
        builder_put(out, SPAN("format"), builder_text(out, SPAN("date")));
    else if (first == SORT_TEXT)
        schema_put_pattern(out, node->likely.pattern, true);
}

static value schema_of(writer *w, const outline *node, bool is_nullable, size_t level)
{
    tree_builder *out = w->out;
    size_t mark = builder_open(out);
    put_description(out, node);
    size_t choices = builder_open(out);
    put_type(w, node, level);
    if (is_nullable) {
        builder_add(out, builder_close_object(out, choices));
        builder_add(out, schema_of_null(out));
        builder_put(out, SPAN("anyOf"), builder_close_list(out, choices));
    }
    return builder_close_object(out, mark);
}

/* Frameworks send the title as the name of a tool, which must be short and may hold only a few
 * kinds of character. */
static void put_title(tree_builder *out, span name)
{
    for (size_t i = 0; i < name.length && i < LONGEST_TITLE; i++) {
        char c = name.bytes[i];
        buffer_add_byte(&out->spelling, ascii_is_letter(c) || ascii_is_digit(c) ? c : '_');
    }
    builder_put(out, SPAN("title"), builder_spelt(out, VALUE_TEXT));
}

bool strict_schema_of(const outliner *made, tree_builder *out, value *result, fault *error)
{
    const outline *root = &made->root;
    if (outline_first_sort(root) != SORT_OBJECT)
        return fault_set(error, outline_sorts(root)
                                    ? "structured outputs must be an object, and this policy's "
                                      "document is none; use --format schema"
                                    : "no rule of this policy names a key, so a strict schema "
                                      "would allow none; give it a [shape]");
    writer w = {out, MOST_UNIONS, .unions_wanted = count_nullable(root)};
    size_t mark = builder_open(out);
    put_title(out, made->rules->name);
    if (made->rules->description.length)
        builder_put(out, SPAN("description"), builder_text(out, made->rules->description));
    put_type(&w, root, 1);
    *result = builder_close_object(out, mark);
    bool fits = !made->is_cut && !w.is_too_deep && w.properties <= MOST_PROPERTIES &&
                w.characters <= MOST_CHARACTERS;
    return fits || fault_set(error,
                             "the document is larger than structured outputs take, which is %d "
                             "levels and %d keys; use --format schema",
                             MOST_LEVELS, MOST_PROPERTIES);
}
