#include "gate/schema/meta.h"

#include "base/pieces.h"
#include "gate/schema/keywords.h"

static const char *const vocabulary_names[] = {
    [VOCABULARY_CORE] = "core",
    [VOCABULARY_APPLICATOR] = "applicator",
    [VOCABULARY_UNEVALUATED] = "unevaluated",
    [VOCABULARY_VALIDATION] = "validation",
    [VOCABULARY_META_DATA] = "meta-data",
    [VOCABULARY_FORMAT] = "format-annotation",
    [VOCABULARY_CONTENT] = "content",
};

/* The pieces of JSON below have single quotes, which are easier to read in C. meta_add_schema()
 * turns them into double ones. */
#define SUBSCHEMA "{'$dynamicRef':'#meta'}"
#define NAMES "{'type':'array','items':{'type':'string'},'uniqueItems':true}"
#define TYPE "{'enum':['array','boolean','integer','null','number','object','string']}"
#define OBJECT_OF(what) "{'type':'object','additionalProperties':" what "}"

static const char *const shape_schemas[] = {
    [SHAPE_ANY] = "true",
    [SHAPE_TEXT] = "{'type':'string'}",
    [SHAPE_FLAG] = "{'type':'boolean'}",
    [SHAPE_LIST] = "{'type':'array'}",
    [SHAPE_NUMBER] = "{'type':'number'}",
    [SHAPE_POSITIVE] = "{'type':'number','exclusiveMinimum':0}",
    [SHAPE_COUNT] = "{'type':'integer','minimum':0}",
    [SHAPE_NAMES] = NAMES,
    [SHAPE_NAMES_BY_NAME] = OBJECT_OF(NAMES),
    [SHAPE_FLAGS_BY_NAME] = OBJECT_OF("{'type':'boolean'}"),
    [SHAPE_TYPES] =
        "{'anyOf':[" TYPE ",{'type':'array','items':" TYPE ",'minItems':1,'uniqueItems':true}]}",
    [SHAPE_CONSTANT] = "true",
    [SHAPE_CHOICES] = "{'type':'array'}",
    [SHAPE_PATTERN] = "{'type':'string'}",
    [SHAPE_FORMAT] = "{'type':'string'}",
    [SHAPE_ID] = "{'type':'string','pattern':'^[^#]*#?$'}",
    [SHAPE_ANCHOR] = "{'type':'string','pattern':'^[A-Za-z_][-A-Za-z0-9._]*$'}",
    [SHAPE_REFERENCE] = "{'type':'string'}",
    [SHAPE_SCHEMA] = SUBSCHEMA,
    [SHAPE_SCHEMAS] = "{'type':'array','minItems':1,'items':" SUBSCHEMA "}",
    [SHAPE_SCHEMAS_BY_NAME] = OBJECT_OF(SUBSCHEMA),
    [SHAPE_SCHEMAS_BY_PATTERN] = OBJECT_OF(SUBSCHEMA),
};

/* The vocabulary whose name follows `prefix` in `uri`, or VOCABULARY_COUNT. */
static vocabulary find_after(const char *prefix, span uri)
{
    if (!span_take(&uri, prefix))
        return VOCABULARY_COUNT;
    vocabulary found = VOCABULARY_CORE;
    while (found < VOCABULARY_COUNT && !span_is(uri, vocabulary_names[found]))
        found++;
    return found;
}

vocabulary meta_find_vocabulary(span uri)
{
    return find_after(DRAFT_2020_12 "vocab/", uri);
}

bool meta_add_schema(buffer *out, span uri)
{
    bool is_whole = span_is(uri, DRAFT_2020_12 "schema");
    vocabulary part = find_after(DRAFT_2020_12 "meta/", uri);
    if (!is_whole && part == VOCABULARY_COUNT)
        return false;
    size_t start = out->length;
    buffer_add_string(out, "{'$dynamicAnchor':'meta','type':['object','boolean'],'properties':");
    const char *before = "{";
    for (const keyword *word = keywords; word->name; word++) {
        if (!draft_is_in(DRAFT_2020, word->not_in) && (is_whole || word->belongs_to == part)) {
            buffer_printf(out, "%s'%s':%s", before, word->name, shape_schemas[word->shape]);
            before = ",";
        }
    }
    buffer_add_string(out, "}}");
    for (size_t i = start; i < out->length; i++)
        if (out->bytes[i] == '\'')
            out->bytes[i] = '"';
    return true;
}
