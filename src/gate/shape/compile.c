/* Compiles a policy's [shape], and refuses one that is unsound. */
#include "gate/shape/shape.h"

#include "base/suggest.h"
#include "model/show.h"

static const char *const plain_names[] = {
    [PLAIN_TEXT] = "text",     [PLAIN_FILLED] = "filled",   [PLAIN_ID] = "id",
    [PLAIN_NUMBER] = "number", [PLAIN_INTEGER] = "integer", [PLAIN_BOOLEAN] = "boolean",
    [PLAIN_DATE] = "date",
};

static const char *const field_keys[] = {
    "type", "optional", "list", "nonempty",    "unique", "allowed",
    "min",  "max",      "also", "description", NULL,
};

/* The state of compiling. Each table is compiled when a field first names it. */
typedef struct {
    settings_reader *in;
    const value *written; /* the policy's [shape] */
    shape_table *tables;  /* in the order of `written` */
    size_t depth;         /* how many tables are being compiled inside one another */
} compiler;

static bool compile_table(compiler *c, const value *written, const shape_table **result);

static bool refuse_type(const compiler *c, const value *name)
{
    suggestion hint = {.typed = value_span(name)};
    for (size_t i = 0; i < COUNT_OF(plain_names); i++)
        suggestion_offer(&hint, span_of(plain_names[i]));
    for (size_t i = 0; i < value_length(c->written); i++)
        suggestion_offer(&hint, value_span(value_key_at(c->written, i)));
    return settings_fail(c->in, name, "unknown type %s%s", value_show(name).text,
                         suggestion_or_choices(&hint).text);
}

static bool add_type(compiler *c, const value *name, shape_field *field)
{
    if (name->kind != VALUE_TEXT)
        return settings_wrong_type(c->in, "type", name, "a name in quotes, such as \"text\"");
    plain_type plain = 0;
    while (plain < PLAIN_NONE && !value_is_text(name, plain_names[plain]))
        plain++;
    if (plain == PLAIN_NONE ? field->table != NULL : field->plain != PLAIN_NONE)
        return settings_fail(c->in, name, "a field takes at most one plain type and one table");
    if (plain != PLAIN_NONE) {
        field->plain = plain;
        return true;
    }
    const value *table = value_get(c->written, value_span(name));
    return table ? compile_table(c, table, &field->table) : refuse_type(c, name);
}

static bool read_types(compiler *c, const value *written, shape_field *field)
{
    const value *given = value_get(written, SPAN("type"));
    if (value_is_empty(given))
        return settings_fail(c->in, written, "type is missing; add type = \"text\" or the like");
    if (given->kind != VALUE_LIST)
        return add_type(c, given, field);
    for (size_t i = 0; i < value_length(given); i++)
        if (!add_type(c, value_item(given, i), field))
            return false;
    return true;
}

static bool read_words(settings_reader *in, const value *written, const char *key,
                       const value **words)
{
    *words = value_get(written, span_of(key));
    if (*words && (!value_is(*words, VALUE_LIST) || value_is_empty(*words)))
        return settings_wrong_type(in, key, *words, "a list with at least one text");
    for (size_t i = 0; *words && i < value_length(*words); i++)
        if (value_item(*words, i)->kind != VALUE_TEXT)
            return settings_wrong_type(in, key, value_item(*words, i), "a list of texts");
    return true;
}

static bool read_bound(settings_reader *in, const value *written, const char *key,
                       const shape_field *field, const value **bound)
{
    *bound = value_get(written, span_of(key));
    if (*bound && field->plain != PLAIN_NUMBER && field->plain != PLAIN_INTEGER)
        return settings_fail(in, *bound, "%s goes with the types number and integer", key);
    return !*bound || (*bound)->kind == VALUE_NUMBER ||
           settings_wrong_type(in, key, *bound, "a number");
}

/* Refuses a limit that the field's type would never meet, since it would look like a check and be
 * none. */
static bool check_limits_apply(settings_reader *in, const value *written, const shape_field *field)
{
    if (field->allowed && field->plain != PLAIN_TEXT)
        return settings_fail(in, field->allowed, "allowed goes with the type text");
    if (field->is_unique && !field->is_list)
        return settings_fail(in, written, "unique goes with list = true");
    if (field->is_nonempty && !field->is_list && field->plain != PLAIN_TEXT)
        return settings_fail(in, written, "nonempty goes with list = true, or the type text");
    return true;
}

/* A field with nothing but a type may be written as that type's name. */
static bool compile_field(compiler *c, const value *written, shape_field *field)
{
    settings_reader *in = c->in;
    if (written->kind != VALUE_OBJECT)
        return add_type(c, written, field);
    return settings_check_keys(in, "a field of [shape]", written, field_keys) &&
           read_types(c, written, field) &&
           settings_flag(in, written, "optional", &field->is_optional) &&
           settings_flag(in, written, "list", &field->is_list) &&
           settings_flag(in, written, "nonempty", &field->is_nonempty) &&
           settings_flag(in, written, "unique", &field->is_unique) &&
           read_words(in, written, "allowed", &field->allowed) &&
           read_words(in, written, "also", &field->also) &&
           read_bound(in, written, "min", field, &field->min) &&
           read_bound(in, written, "max", field, &field->max) &&
           settings_note(in, written, "description", &field->description) &&
           check_limits_apply(in, written, field);
}

/* Compiles one member of a table. One set to false drops a field that a parent policy gave. */
static bool add_field(compiler *c, const value *written, size_t index, shape_table *table)
{
    shape_field *field = (shape_field *)&table->fields[table->count];
    const value *given = value_member_at(written, index);
    if (given->kind == VALUE_FALSE)
        return true;
    *field = (shape_field){.key = value_span(value_key_at(written, index)), .plain = PLAIN_NONE};
    if (!compile_field(c, given, field))
        return false;
    const void **slot = hash_map_slot(&table->by_key, field->key);
    if (!slot)
        return fault_out_of_memory(c->in->error);
    *slot = field;
    table->count++;
    table->size += 1 + (field->table ? field->table->size : 0);
    return table->size <= LIMIT_SHAPE_FIELDS ||
           settings_fail(c->in, given, "the shape has more than the limit of %d fields",
                         LIMIT_SHAPE_FIELDS);
}

static size_t height_of(const shape_table *table)
{
    size_t below = 0;
    for (const shape_field *field = table->fields; field < table->fields + table->count; field++)
        if (field->table && field->table->height > below)
            below = field->table->height;
    return below + 1;
}

static bool refuse_depth(const compiler *c, const value *written)
{
    return settings_fail(c->in, written,
                         "this table holds itself, or lies deeper than the limit of %d tables; "
                         "such a shape needs the check schema",
                         LIMIT_SHAPE_DEPTH);
}

static bool compile_table(compiler *c, const value *written, const shape_table **result)
{
    shape_table *table = &c->tables[written - value_member_at(c->written, 0)];
    *result = table;
    if (table->fields)
        return (table->height && c->depth + table->height <= LIMIT_SHAPE_DEPTH) ||
               refuse_depth(c, written);
    if (written->kind != VALUE_OBJECT)
        return settings_wrong_type(c->in, "each part of [shape]", written, "a table of fields");
    if (++c->depth > LIMIT_SHAPE_DEPTH)
        return refuse_depth(c, written);
    table->fields = arena_zeroed(c->in->pool, value_length(written) + 1, sizeof *table->fields);
    if (!table->fields || !hash_map_init(&table->by_key, c->in->pool, value_length(written)))
        return fault_out_of_memory(c->in->error);
    for (size_t i = 0; i < value_length(written); i++)
        if (!add_field(c, written, i, table))
            return false;
    c->depth--;
    table->height = height_of(table);
    return true;
}

/* Refuses a table that no field names, which is most likely a slip, as [shape.tasks] for
 * [shape.task] is. One that a parent policy gave may have lost its field on purpose. */
static bool check_all_are_used(const compiler *c)
{
    for (size_t i = 0; i < value_length(c->written); i++) {
        const value *name = value_key_at(c->written, i);
        if (c->tables[i].fields || *settings_origin(c->in, name))
            continue;
        suggestion hint = {.typed = value_span(name)};
        for (size_t other = 0; other < value_length(c->written); other++)
            if (c->tables[other].fields)
                suggestion_offer(&hint, value_span(value_key_at(c->written, other)));
        return settings_fail(c->in, name, "no field has the type %s%s", value_show(name).text,
                             suggestion_or_choices(&hint).text);
    }
    return true;
}

bool shape_compile(settings_reader *in, const value *root, const shape_table **document)
{
    compiler c = {in, .written = value_get(root, SPAN("shape"))};
    if (!c.written)
        return true;
    const value *top = value_get(c.written, SPAN("document"));
    if (!top)
        return settings_fail(in, c.written, "[shape] starts at [shape.document], which is missing");
    c.tables = arena_zeroed(in->pool, value_length(c.written), sizeof *c.tables);
    if (!c.tables)
        return fault_out_of_memory(in->error);
    return (compile_table(&c, top, document) && check_all_are_used(&c)) ||
           fault_add_context(in->error, "[shape]");
}
