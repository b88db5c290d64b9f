/* Turns the value of a schema into clauses, one for each keyword of its dialect that it has. */
#include "gate/schema/compiler.h"

#include "base/stack.h"
#include "gate/schema/appliers.h"
#include "gate/schema/string_formats.h"
#include "model/show.h"

bool compiler_point_at(compiler *in, const resource *home, const value *at)
{
    if (home && home->file) {
        in->error->at = position_at(input_bytes(&home->file->source), at->offset);
        attachment_blame(home->file->name, in->error);
    } else if (home && value_is(in->source.inline_schema, VALUE_OBJECT)) {
        in->setup->culprit = at;
    }
    return false;
}

bool compiler_fail(compiler *in, const resource *home, const value *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(in->error, (position){0}, format, arguments);
    va_end(arguments);
    return compiler_point_at(in, home, at);
}

void *compiler_alloc(compiler *in, size_t count, size_t size)
{
    void *block = arena_zeroed(in->pool, count, size);
    if (!block)
        fault_out_of_memory(in->error);
    return block;
}

static bool compile_subschemas(compiler *in, resource *home, clause *result)
{
    const value *given = result->given;
    bool is_one = result->word->shape == SHAPE_SCHEMA;
    result->count = is_one ? 1 : value_length(given);
    result->schemas = compiler_alloc(in, result->count, sizeof(schema *));
    for (size_t i = 0; result->schemas && i < result->count; i++) {
        const value *part = is_one ? given : value_child_at(given, i);
        if (result->word->shape == SHAPE_NAMES_OR_SCHEMAS_BY_NAME && part->kind == VALUE_LIST)
            continue;
        result->schemas[i] = compile_schema(in, part, home);
        if (!result->schemas[i])
            return false;
    }
    return result->schemas != NULL;
}

/* Makes the map from each key of the keyword's value to the schema under it. */
static bool index_by_name(compiler *in, clause *result)
{
    hash_map *by_name = compiler_alloc(in, 1, sizeof *by_name);
    bool ok = by_name && hash_map_init(by_name, in->pool, result->count);
    for (size_t i = 0; ok && i < result->count; i++) {
        const void **slot = hash_map_slot(by_name, value_span(value_key_at(result->given, i)));
        ok = slot != NULL;
        if (ok)
            *slot = result->schemas[i];
    }
    result->by_name = by_name;
    return ok || fault_out_of_memory(in->error);
}

/* Lists the properties that have `const` or `enum`. It goes backward so that they end up in
 * order. */
static bool list_tags(compiler *in, clause *properties)
{
    for (size_t i = properties->count; i-- > 0;) {
        const clause *test = schema_find_clause(properties->schemas[i], assert_choice);
        tag *added = test ? compiler_alloc(in, 1, sizeof *added) : NULL;
        if (test && !added)
            return false;
        if (added) {
            *added = (tag){properties->tags, value_span(value_key_at(properties->given, i)), test};
            properties->tags = added;
        }
    }
    return true;
}

OWN_FRAME static bool compile_patterns(compiler *in, const resource *home, clause *result)
{
    bool is_one = result->word->shape == SHAPE_PATTERN;
    size_t count = is_one ? 1 : result->count;
    result->patterns = compiler_alloc(in, count, sizeof(regex *));
    for (size_t i = 0; result->patterns && i < count; i++) {
        const value *text = is_one ? result->given : value_key_at(result->given, i);
        result->patterns[i] =
            regex_compile_as(REGEX_SEARCH_AS_ECMA, value_span(text), in->pool, in->error);
        if (!result->patterns[i]) {
            fault_add_context(in->error, "bad pattern /%s/", value_show_bare(text).text);
            return compiler_point_at(in, home, text);
        }
    }
    return result->patterns != NULL;
}

static bool compile_choices(compiler *in, clause *result)
{
    bool is_one = result->word->shape == SHAPE_CONSTANT;
    result->count = is_one ? 1 : value_length(result->given);
    value_map *values = compiler_alloc(in, 1, sizeof *values);
    buffer work = {0};
    bool ok = values && value_map_init(values, in->pool, result->count);
    for (size_t i = 0; ok && i < result->count; i++) {
        const value *choice = is_one ? result->given : value_item(result->given, i);
        const void **slot = value_map_slot(values, choice, &work);
        ok = slot != NULL;
        if (ok)
            *slot = choice;
    }
    buffer_free(&work);
    result->values = values;
    return ok || fault_out_of_memory(in->error);
}

static unsigned read_types(const value *given)
{
    unsigned types = type_named(given);
    for (size_t i = 0; given->kind == VALUE_LIST && i < value_length(given); i++)
        types |= type_named(value_item(given, i));
    return types;
}

/* A bound that is too large to hold becomes the largest that fits, which no size reaches either. */
static uint64_t read_bound(const value *given)
{
    decimal number;
    int64_t whole;
    return decimal_parse(value_span(given), &number) && decimal_to_whole(number, &whole)
               ? (uint64_t)whole
               : UINT64_MAX;
}

static bool compile_clause(compiler *in, resource *home, clause *result)
{
    switch (result->word->shape) {
    case SHAPE_COUNT:
        result->bound = read_bound(result->given);
        return true;
    case SHAPE_TYPES:
        result->types = read_types(result->given);
        return true;
    case SHAPE_FORMAT:
        result->format = in->source.asserts_formats ? string_format_named(result->given) : NULL;
        return true;
    case SHAPE_CONSTANT:
    case SHAPE_CHOICES:
        return compile_choices(in, result);
    case SHAPE_PATTERN:
        return compile_patterns(in, home, result);
    case SHAPE_SCHEMA:
    case SHAPE_SCHEMAS:
    case SHAPE_NAMES_OR_SCHEMAS_BY_NAME:
        return compile_subschemas(in, home, result);
    case SHAPE_SCHEMAS_BY_NAME:
        return compile_subschemas(in, home, result) && index_by_name(in, result) &&
               (result->word->apply != apply_properties || list_tags(in, result));
    case SHAPE_SCHEMAS_BY_PATTERN:
        return compile_subschemas(in, home, result) && compile_patterns(in, home, result);
    default:
        return true;
    }
}

/* Points a clause to those beside it that its keyword reads, as `if` reads `then` and `else`. */
static void link_partners(schema *node, clause *result)
{
    for (size_t i = 0; i < COUNT_OF(result->partners) && result->word->partners[i]; i++)
        for (size_t other = 0; other < node->clause_count; other++)
            if (strcmp(node->clauses[other].word->name, result->word->partners[i]) == 0)
                result->partners[i] = &node->clauses[other];
}

OWN_FRAME static bool wrong_shape(compiler *in, const resource *home, const keyword *word,
                                  const value *given)
{
    return compiler_fail(in, home, given, "%s must be %s, but is %s", word->name,
                         shape_description(word->shape), value_describe(given).text);
}

static bool add_clause(compiler *in, schema *node, const keyword *word, const value *given)
{
    if (!shape_holds(word->shape, given))
        return wrong_shape(in, node->home, word, given);
    /* An annotation such as `title` needs no clause. Other keywords may still read a bound or a
     * schema that does nothing by itself. */
    if (!word->apply && word->shape != SHAPE_COUNT && word->shape < SHAPE_SCHEMA)
        return true;
    node->has_unevaluated |= word->belongs_to == VOCABULARY_UNEVALUATED;
    clause *added = &node->clauses[node->clause_count++];
    *added = (clause){.word = word, .given = given};
    return compile_clause(in, node->home, added);
}

static bool compile_clauses(compiler *in, schema *node)
{
    node->clauses = compiler_alloc(in, value_length(node->written), sizeof *node->clauses);
    if (!node->clauses)
        return false;
    for (const keyword *word = keywords; word->name; word++) {
        const value *given = value_get(node->written, span_of(word->name));
        dialect speaks = node->home->speaks;
        bool is_in_dialect = given && !(speaks.left_out >> word->belongs_to & 1) &&
                             keyword_is_meant(word, speaks.draft, given);
        if (is_in_dialect && !add_clause(in, node, word, given))
            return false;
    }
    for (size_t i = 0; i < node->clause_count; i++)
        link_partners(node, &node->clauses[i]);
    return true;
}

/* The key of a value in the map of compiled schemas, which is the bytes of its pointer. */
static span place_of(const value *const *written)
{
    return (span){(const char *)written, sizeof(value *)};
}

schema *find_compiled(const compiler *in, const value *written)
{
    return (schema *)hash_map_get(&in->compiled, place_of(&written));
}

static schema *add_schema(compiler *in, const value *written, resource *home)
{
    schema *node = compiler_alloc(in, 1, sizeof *node);
    const void **slot = node ? hash_map_slot(&in->compiled, place_of(&written)) : NULL;
    if (!slot) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    *node = (schema){.written = written, .home = home};
    *slot = *(in->last ? &in->last->next : &in->first) = node;
    in->last = node;
    return node;
}

OWN_FRAME static schema *not_a_schema(compiler *in, const resource *home, const value *written)
{
    compiler_fail(in, home, written, "a schema must be an object, true or false, but this is %s",
                  value_describe(written).text);
    return NULL;
}

schema *compile_schema(compiler *in, const value *written, resource *home)
{
    schema *node = find_compiled(in, written);
    if (node)
        return node;
    if (!shape_holds(SHAPE_SCHEMA, written))
        return not_a_schema(in, home, written);
    node = add_schema(in, written, home);
    bool ok = node && (written->kind != VALUE_OBJECT ||
                       (resource_identify(in, node) && dialect_check(in, written, node->home) &&
                        compile_clauses(in, node)));
    return ok ? node : NULL;
}

const schema *schema_compile(schema_source source, check_setup *setup)
{
    compiler in = {.source = source, .setup = setup, .pool = setup->pool, .error = setup->error};
    setup->culprit = source.file ? source.file : source.inline_schema;
    if (!hash_map_init(&in.resources, in.pool, 0) || !hash_map_init(&in.compiled, in.pool, 0)) {
        fault_out_of_memory(in.error);
        return NULL;
    }
    resource *whole = document_of_source(&in);
    const schema *root = whole ? resource_compile(&in, whole) : NULL;
    return root && references_resolve(&in) ? root : NULL;
}
