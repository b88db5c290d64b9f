#include "gate/schema/keywords.h"

#include "gate/schema/appliers.h"

const keyword keywords[] = {
    {"$schema", VOCABULARY_CORE, SHAPE_TEXT, .apply = NULL},
    {"$id", VOCABULARY_CORE, SHAPE_ID, .apply = NULL},
    {"$anchor", VOCABULARY_CORE, SHAPE_ANCHOR, .apply = NULL, .not_in = BEFORE_2019},
    {"$dynamicAnchor", VOCABULARY_CORE, SHAPE_ANCHOR, .apply = NULL, .not_in = BEFORE_2020},
    {"$vocabulary", VOCABULARY_CORE, SHAPE_FLAGS_BY_NAME, .apply = NULL},
    {"$comment", VOCABULARY_CORE, SHAPE_TEXT, .apply = NULL},
    {"$defs", VOCABULARY_CORE, SHAPE_SCHEMAS_BY_NAME, .apply = NULL},
    {"definitions", VOCABULARY_CORE, SHAPE_SCHEMAS_BY_NAME, .apply = NULL},

    {"type", VOCABULARY_VALIDATION, SHAPE_TYPES, .apply = assert_type},
    {"const", VOCABULARY_VALIDATION, SHAPE_CONSTANT, .apply = assert_choice},
    {"enum", VOCABULARY_VALIDATION, SHAPE_CHOICES, .apply = assert_choice},
    {"minimum", VOCABULARY_VALIDATION, SHAPE_NUMBER, .apply = assert_minimum,
     .only_for = VALUE_NUMBER},
    {"maximum", VOCABULARY_VALIDATION, SHAPE_NUMBER, .apply = assert_maximum,
     .only_for = VALUE_NUMBER},
    {"exclusiveMinimum", VOCABULARY_VALIDATION, SHAPE_NUMBER, .apply = assert_above,
     .only_for = VALUE_NUMBER},
    {"exclusiveMaximum", VOCABULARY_VALIDATION, SHAPE_NUMBER, .apply = assert_below,
     .only_for = VALUE_NUMBER},
    {"multipleOf", VOCABULARY_VALIDATION, SHAPE_POSITIVE, .apply = assert_multiple,
     .only_for = VALUE_NUMBER},
    {"minLength", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_least_size,
     .only_for = VALUE_TEXT},
    {"maxLength", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_most_size,
     .only_for = VALUE_TEXT},
    {"pattern", VOCABULARY_VALIDATION, SHAPE_PATTERN, .apply = assert_pattern,
     .only_for = VALUE_TEXT},
    {"format", VOCABULARY_FORMAT, SHAPE_FORMAT, .apply = assert_format, .only_for = VALUE_TEXT},
    {"minItems", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_least_size,
     .only_for = VALUE_LIST},
    {"maxItems", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_most_size,
     .only_for = VALUE_LIST},
    {"uniqueItems", VOCABULARY_VALIDATION, SHAPE_FLAG, .apply = assert_unique,
     .only_for = VALUE_LIST},
    {"minContains", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = NULL, .not_in = BEFORE_2019},
    {"maxContains", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = NULL, .not_in = BEFORE_2019},
    {"minProperties", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_least_size,
     .only_for = VALUE_OBJECT},
    {"maxProperties", VOCABULARY_VALIDATION, SHAPE_COUNT, .apply = assert_most_size,
     .only_for = VALUE_OBJECT},
    {"required", VOCABULARY_VALIDATION, SHAPE_NAMES, .apply = assert_required,
     .only_for = VALUE_OBJECT},
    {"dependentRequired", VOCABULARY_VALIDATION, SHAPE_NAMES_BY_NAME, .apply = assert_dependents,
     .only_for = VALUE_OBJECT, .not_in = BEFORE_2019},

    {"$ref", VOCABULARY_CORE, SHAPE_REFERENCE, .apply = apply_reference, .is_in_place = true},
    {"$dynamicRef", VOCABULARY_CORE, SHAPE_REFERENCE, .apply = apply_dynamic_reference,
     .is_in_place = true, .not_in = BEFORE_2020},
    {"allOf", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS, .apply = apply_all_of, .is_in_place = true},
    {"anyOf", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS, .apply = apply_any_of, .is_in_place = true},
    {"oneOf", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS, .apply = apply_one_of, .is_in_place = true},
    {"not", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_not, .is_in_place = true},
    {"if", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_if, .partners = {"then", "else"},
     .is_in_place = true, .not_in = BEFORE_7},
    {"then", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = NULL, .is_in_place = true,
     .not_in = BEFORE_7},
    {"else", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = NULL, .is_in_place = true,
     .not_in = BEFORE_7},
    {"dependentSchemas", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS_BY_NAME, .apply = apply_dependents,
     .only_for = VALUE_OBJECT, .is_in_place = true, .not_in = BEFORE_2019},
    {"dependencies", VOCABULARY_APPLICATOR, SHAPE_NAMES_OR_SCHEMAS_BY_NAME,
     .apply = apply_dependents, .only_for = VALUE_OBJECT, .is_in_place = true,
     .not_in = SINCE_2019},

    {"items", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS, .apply = apply_prefix_items,
     .only_for = VALUE_LIST, .not_in = SINCE_2020},
    {"additionalItems", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_additional_items,
     .only_for = VALUE_LIST, .partners = {"items"}, .not_in = SINCE_2020},
    {"prefixItems", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS, .apply = apply_prefix_items,
     .only_for = VALUE_LIST, .not_in = BEFORE_2020},
    {"items", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_items, .only_for = VALUE_LIST,
     .partners = {"prefixItems"}},
    {"contains", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_contains,
     .only_for = VALUE_LIST, .partners = {"minContains", "maxContains"}},
    {"propertyNames", VOCABULARY_APPLICATOR, SHAPE_SCHEMA, .apply = apply_property_names,
     .only_for = VALUE_OBJECT},
    {"properties", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS_BY_NAME, .apply = apply_properties,
     .only_for = VALUE_OBJECT},
    {"patternProperties", VOCABULARY_APPLICATOR, SHAPE_SCHEMAS_BY_PATTERN,
     .apply = apply_pattern_properties, .only_for = VALUE_OBJECT},
    {"additionalProperties", VOCABULARY_APPLICATOR, SHAPE_SCHEMA,
     .apply = apply_additional_properties, .only_for = VALUE_OBJECT,
     .partners = {"properties", "patternProperties"}},

    /* These two apply to what no other keyword has evaluated, so they must come after the
     * others. */
    {"unevaluatedItems", VOCABULARY_UNEVALUATED, SHAPE_SCHEMA, .apply = apply_unevaluated,
     .only_for = VALUE_LIST, .not_in = BEFORE_2019},
    {"unevaluatedProperties", VOCABULARY_UNEVALUATED, SHAPE_SCHEMA, .apply = apply_unevaluated,
     .only_for = VALUE_OBJECT, .not_in = BEFORE_2019},

    {"title", VOCABULARY_META_DATA, SHAPE_TEXT, .apply = NULL},
    {"description", VOCABULARY_META_DATA, SHAPE_TEXT, .apply = NULL},
    {"default", VOCABULARY_META_DATA, SHAPE_ANY, .apply = NULL},
    {"deprecated", VOCABULARY_META_DATA, SHAPE_FLAG, .apply = NULL},
    {"readOnly", VOCABULARY_META_DATA, SHAPE_FLAG, .apply = NULL},
    {"writeOnly", VOCABULARY_META_DATA, SHAPE_FLAG, .apply = NULL},
    {"examples", VOCABULARY_META_DATA, SHAPE_LIST, .apply = NULL},
    {"contentEncoding", VOCABULARY_CONTENT, SHAPE_TEXT, .apply = NULL},
    {"contentMediaType", VOCABULARY_CONTENT, SHAPE_TEXT, .apply = NULL},
    {"contentSchema", VOCABULARY_CONTENT, SHAPE_SCHEMA, .apply = NULL},
    {0},
};

bool keyword_is_meant(const keyword *word, schema_draft draft, const value *given)
{
    if (draft_is_in(draft, word->not_in))
        return false;
    return strcmp(word->name, "items") != 0 ||
           (given->kind == VALUE_LIST) == (word->shape == SHAPE_SCHEMAS);
}

const clause *schema_find_clause(const schema *node, applier *apply)
{
    for (size_t i = 0; i < node->clause_count; i++)
        if (node->clauses[i].word->apply == apply)
            return &node->clauses[i];
    return NULL;
}
