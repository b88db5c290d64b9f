/* The schema that every passing document meets, and the helpers that the strict one shares. */
#include "gate/brief/schemas.h"

#include "base/pieces.h"

value schema_type_name(const tree_builder *out, sort one)
{
    static const char *const names[] = {
        [SORT_BOOLEAN] = "boolean", [SORT_INTEGER] = "integer", [SORT_FRACTION] = "number",
        [SORT_TEXT] = "string",     [SORT_LIST] = "array",      [SORT_OBJECT] = "object",
    };
    return builder_text(out, span_of(names[one]));
}

value schema_of_null(tree_builder *out)
{
    size_t mark = builder_open(out);
    builder_put(out, SPAN("type"), builder_text(out, SPAN("null")));
    return builder_close_object(out, mark);
}

/* Whether a pattern keeps to the syntax that means the same in PCRE2 and in JSON Schema. */
static bool is_portable(span pattern, bool may_narrow)
{
    const char *const foreign[] = {"(?", "(*", "{,", "[]", "++", "*+",
                                   "?+", "}+", "--", "&&", "||"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (span_holds(pattern, span_of(foreign[i])))
            return false;
    for (size_t i = 0; i < pattern.length; i++) {
        bool is_escaped = pattern.bytes[i] == '\\';
        i += is_escaped;
        char c = i < pattern.length ? pattern.bytes[i] : '\0';
        const char *escapable = may_narrow ? ".+*?()[]{}|/dws" : ".+*?()[]{}|/";
        bool is_known = (!is_escaped && (ascii_is_letter(c) || ascii_is_digit(c))) ||
                        (c && strchr(is_escaped ? escapable : "[]{}()|?*+-_,:;/@#%= ", c));
        if (!is_known)
            return false;
    }
    return pattern.length > 0;
}

void schema_put_pattern(tree_builder *out, span pattern, bool may_narrow)
{
    if (!is_portable(pattern, may_narrow))
        return;
    buffer_printf(&out->spelling, "^(%.*s)$", (int)pattern.length, pattern.bytes);
    builder_put(out, SPAN("pattern"), builder_spelt(out, VALUE_TEXT));
}

void schema_put_choices(tree_builder *out, const value *allowed, bool has_null)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(allowed); i++)
        if (value_item(allowed, i)->kind != VALUE_NULL)
            builder_add(out, *value_item(allowed, i));
    if (has_null)
        builder_add(out, builder_null(out));
    builder_put(out, SPAN("enum"), builder_close_list(out, mark));
}

typedef struct {
    tree_builder *out;
    size_t embedded; /* the policy's own schemas so far, each of which needs an address */
} writer;

static void put_type(tree_builder *out, const demands *sure)
{
    unsigned sorts =
        sure->sorts & SORT_FRACTION ? sure->sorts & ~(unsigned)SORT_INTEGER : sure->sorts;
    if (!sorts && sure->bars_null)
        sorts = SORT_BOOLEAN | SORT_FRACTION | SORT_TEXT | SORT_LIST | SORT_OBJECT;
    if (!sorts)
        return;
    size_t mark = builder_open(out);
    for (unsigned one = 1; one <= SORT_OBJECT; one <<= 1)
        if (sorts & one)
            builder_add(out, schema_type_name(out, (sort)one));
    if (!sure->bars_null)
        builder_add(out, builder_text(out, SPAN("null")));
    value names = builder_close_list(out, mark);
    builder_put(out, SPAN("type"), value_length(&names) == 1 ? *value_item(&names, 0) : names);
}

static void put_limits(tree_builder *out, const demands *sure)
{
    unsigned sorts = sure->sorts ? sure->sorts : ~0U;
    if (sure->allowed)
        schema_put_choices(out, sure->allowed, !sure->bars_null);
    if (sure->min.number)
        builder_put(out, sure->min.is_exclusive ? SPAN("exclusiveMinimum") : SPAN("minimum"),
                    *sure->min.number);
    if (sure->max.number)
        builder_put(out, sure->max.is_exclusive ? SPAN("exclusiveMaximum") : SPAN("maximum"),
                    *sure->max.number);
    if (sure->is_date)
        builder_put(out, SPAN("format"), builder_text(out, SPAN("date")));
    schema_put_pattern(out, sure->pattern, false);
    if (sure->is_nonempty && sorts & SORT_TEXT)
        builder_put(out, SPAN("minLength"), builder_count(out, 1));
    if (sure->is_nonempty && sorts & SORT_LIST)
        builder_put(out, SPAN("minItems"), builder_count(out, 1));
    if (sure->is_nonempty && sorts & SORT_OBJECT)
        builder_put(out, SPAN("minProperties"), builder_count(out, 1));
    if (sure->is_unique)
        builder_put(out, SPAN("uniqueItems"), builder_flag(out, true));
}

static value schema_of(writer *w, const outline *node);

static void put_members(writer *w, const outline *node)
{
    tree_builder *out = w->out;
    size_t mark = builder_open(out);
    for (const outline *member = node->first_member; member; member = member->next)
        builder_put(out, member->key, schema_of(w, member));
    if (node->first_member)
        builder_put(out, SPAN("properties"), builder_close_object(out, mark));
    mark = builder_open(out);
    for (const outline *member = node->first_member; member; member = member->next)
        if (member->sure.is_required)
            builder_add(out, builder_text(out, member->key));
    if (builder_open(out) > mark)
        builder_put(out, SPAN("required"), builder_close_list(out, mark));
    if (node->sure.is_closed || node->any_member)
        builder_put(out, SPAN("additionalProperties"),
                    node->sure.is_closed ? builder_flag(out, false)
                                         : schema_of(w, node->any_member));
}

/* A copy of one of the policy's schemas. It gets an $id, so that its references to "#..." still
 * lead to its own parts. */
static value embedded(writer *w, const whole_schema *own)
{
    tree_builder *out = w->out;
    size_t mark = builder_open(out);
    buffer_printf(&out->spelling, "urn:vetbox:schema:%zu", ++w->embedded);
    builder_put(out, SPAN("$id"), builder_spelt(out, VALUE_TEXT));
    builder_put_members(out, own->written, (const char *[]){"$id", "$schema", NULL});
    value whole = builder_close_object(out, mark);
    if (!own->spares_null)
        return whole;
    mark = builder_open(out);
    builder_put(out, SPAN("if"), schema_of_null(out));
    builder_put(out, SPAN("else"), whole);
    return builder_close_object(out, mark);
}

static void put_keywords(writer *w, const outline *node, span description)
{
    tree_builder *out = w->out;
    if (description.length)
        builder_put(out, SPAN("description"), builder_text(out, description));
    put_type(out, &node->sure);
    put_limits(out, &node->sure);
    put_members(w, node);
    if (node->items)
        builder_put(out, SPAN("items"), schema_of(w, node->items));
    size_t mark = builder_open(out);
    for (const whole_schema *own = node->schemas; own; own = own->next)
        builder_add(out, embedded(w, own));
    if (node->schemas)
        builder_put(out, SPAN("allOf"), builder_close_list(out, mark));
}

static value schema_of(writer *w, const outline *node)
{
    size_t mark = builder_open(w->out);
    put_keywords(w, node, node->description);
    return builder_close_object(w->out, mark);
}

value sure_schema_of(const outliner *made, tree_builder *out)
{
    size_t mark = builder_open(out);
    builder_put(out, SPAN("$schema"),
                builder_text(out, SPAN("https://json-schema.org/draft/2020-12/schema")));
    builder_put(out, SPAN("title"), builder_text(out, made->rules->name));
    put_keywords(&(writer){.out = out}, &made->root, made->rules->description);
    return builder_close_object(out, mark);
}
