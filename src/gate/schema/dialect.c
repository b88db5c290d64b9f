/* Finds the dialect that a schema is written in, and refuses what would be misread in it.
 *
 * JSON Schema ignores a keyword that it does not know, so a slip would switch a check off in
 * silence. Here it is an error wherever the author plainly meant a keyword. */
#include "gate/schema/compiler.h"

#include "base/pieces.h"
#include "base/suggest.h"
#include "gate/schema/meta.h"
#include "gate/schema/uri.h"
#include "model/show.h"

static const struct {
    const char *name, *address;
} drafts[] = {
    [DRAFT_2020] = {"2020-12", "json-schema.org/draft/2020-12/schema"},
    [DRAFT_2019] = {"2019-09", "json-schema.org/draft/2019-09/schema"},
    [DRAFT_7] = {"draft-07", "json-schema.org/draft-07/schema"},
    [DRAFT_6] = {"draft-06", "json-schema.org/draft-06/schema"},
};

/* Whether a $schema is this address. People write it with either scheme, and with or without a
 * #. */
static bool names_draft(const value *given, const char *draft)
{
    span text = value_span(given);
    return (span_take(&text, "https://") || span_take(&text, "http://")) &&
           span_take(&text, draft) && (text.length == 0 || span_is(text, "#"));
}

/* The draft that a $schema names, or DRAFT_COUNT if it names none that is supported. */
static schema_draft find_draft(const value *given)
{
    for (schema_draft draft = DRAFT_2020; draft < DRAFT_COUNT; draft++)
        if (value_is(given, VALUE_TEXT) && names_draft(given, drafts[draft].address))
            return draft;
    return DRAFT_COUNT;
}

static bool refuse_dialect(compiler *in, const resource *home, const value *given)
{
    return compiler_fail(in, home, given,
                         "the dialect %s is not supported; use " DRAFT_2020_12
                         "schema, 2019-09, draft-07 or draft-06",
                         value_show(given).text);
}

/* Leaves out the vocabularies that a custom meta-schema does not list. One that it requires must be
 * known. */
static bool read_vocabularies(compiler *in, const resource *meta, dialect *speaks)
{
    const value *listed = value_get(meta->root, SPAN("$vocabulary"));
    if (!value_is(listed, VALUE_OBJECT))
        return true;
    speaks->left_out = ~(1U << VOCABULARY_CORE);
    for (size_t i = 0; i < value_length(listed); i++) {
        const value *name = value_key_at(listed, i);
        vocabulary known = meta_find_vocabulary(value_span(name));
        if (known == VOCABULARY_COUNT && value_member_at(listed, i)->kind != VALUE_FALSE)
            return compiler_fail(in, meta, name, "the vocabulary %s is not supported",
                                 value_show(name).text);
        speaks->left_out &= ~(1U << known);
    }
    return true;
}

/* Reads the meta-schema that a $schema names in place of a draft. It must itself be in 2020-12. */
static bool read_custom(compiler *in, const value *given, resource *home)
{
    uri where;
    if (span_holds(value_span(given), SPAN("json-schema.org/")))
        return refuse_dialect(in, home, given);
    if (!uri_resolve(home->uri, value_span(given), in->setup, &where))
        return compiler_point_at(in, home, given);
    const resource *meta = document_read(in, where.address, home, given);
    if (!meta)
        return false;
    if (find_draft(value_get(meta->root, SPAN("$schema"))) != DRAFT_2020)
        return refuse_dialect(in, home, given);
    return read_vocabularies(in, meta, &home->speaks);
}

bool dialect_read(compiler *in, const value *written, resource *home)
{
    const value *given = value_get(written, SPAN("$schema"));
    if (!value_is(given, VALUE_TEXT))
        return true;
    dialect before = home->speaks;
    schema_draft draft = find_draft(given);
    home->speaks = (dialect){.draft = draft == DRAFT_COUNT ? DRAFT_2020 : draft};
    if (draft == DRAFT_2019 || draft == DRAFT_6)
        errata_note(in->setup->errata, ERRATUM_SCHEMA_DRAFTS);
    if (draft == DRAFT_COUNT && !read_custom(in, given, home))
        return false;
    return home->root == written ||
           (before.draft == home->speaks.draft && before.left_out == home->speaks.left_out) ||
           compiler_fail(in, home, given, "a part in another dialect needs an $id of its own");
}

/* What to write in place of a keyword of another dialect, such as OpenAPI's `nullable`. Returns
 * NULL if the member is no such keyword, or would change nothing. */
static const char *advice_on_foreign(const value *key, const value *given)
{
    static const char *const foreign[][2] = {
        {"dependencies", "write dependentRequired or dependentSchemas"},
        {"$recursiveRef", "write $dynamicRef"},
        {"$recursiveAnchor", "write $dynamicAnchor"},
        {"divisibleBy", "write multipleOf"},
    };
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (value_is_text(key, foreign[i][0]))
            return foreign[i][1];
    if (value_is_text(key, "nullable") && given->kind == VALUE_TRUE)
        return "add \"null\" to type";
    if ((value_is_text(key, "items") && given->kind == VALUE_LIST) ||
        value_is_text(key, "additionalItems"))
        return "write prefixItems for the first items, and items for the rest";
    return NULL;
}

/* The keyword that a member is in `draft`, or else one of another draft that has its name, or
 * NULL. */
static const keyword *find_keyword(span name, schema_draft draft, const value *given)
{
    const keyword *namesake = NULL;
    for (const keyword *word = keywords; word->name; word++) {
        if (span_is(name, word->name) && keyword_is_meant(word, draft, given))
            return word;
        namesake = span_is(name, word->name) ? word : namesake;
    }
    return namesake;
}

static bool is_obsolete(const keyword *word)
{
    return draft_is_in(DRAFT_2020, word->not_in);
}

/* The keyword that an unknown name was probably meant to be, or NULL. That is one that would have
 * checked something, is one slip away, and suits the member's value. */
static const keyword *find_misspelt(span name, schema_draft draft, const value *given)
{
    for (const keyword *word = keywords; word->name; word++) {
        size_t length = strlen(word->name);
        bool checks = word->apply && !(is_obsolete(word) && draft_is_in(draft, word->not_in));
        if (checks && length > 3 && name.length + 1 >= length && name.length <= length + 1 &&
            edit_distance(name, span_of(word->name)) <= 1 && shape_holds(word->shape, given))
            return word;
    }
    return NULL;
}

static bool check_unknown(compiler *in, const resource *home, const value *key, const value *given)
{
    const keyword *word = find_misspelt(value_span(key), home->speaks.draft, given);
    if (word && is_obsolete(word))
        errata_note(in->setup->errata, ERRATUM_SCHEMA_DRAFTS);
    return !word || compiler_fail(in, home, given,
                                  "%s is no keyword, and would be ignored (did you mean '%s'?)",
                                  value_show(key).text, word->name);
}

static bool check_keyword(compiler *in, const value *written, const resource *home,
                          const keyword *word, const value *given)
{
    schema_draft draft = home->speaks.draft;
    if (draft_is_in(draft, word->not_in))
        return compiler_fail(in, home, given,
                             "%s has no %s; set $schema to " DRAFT_2020_12 "schema",
                             drafts[draft].name, word->name);
    if (is_obsolete(word))
        errata_note(in->setup->errata, ERRATUM_SCHEMA_DRAFTS);
    if (draft_is_in(draft, BEFORE_2019) && word->apply && word->shape != SHAPE_REFERENCE &&
        value_get(written, SPAN("$ref")))
        return compiler_fail(
            in, home, given,
            "%s ignores %s beside $ref, and 2020-12 does not; put the $ref in an allOf",
            drafts[draft].name, word->name);
    return true;
}

static bool check_member(compiler *in, const value *written, const resource *home, size_t index)
{
    const value *key = value_key_at(written, index);
    const value *given = value_member_at(written, index);
    /* "additionalItems": true only allows what is allowed anyway, so it is harmless in any
     * draft. */
    if (value_is_text(key, "additionalItems") && given->kind == VALUE_TRUE)
        return true;
    const keyword *word = find_keyword(value_span(key), home->speaks.draft, given);
    bool is_in_dialect = word && keyword_is_meant(word, home->speaks.draft, given);
    if (home->speaks.draft == DRAFT_2019 && span_starts_with(value_span(key), SPAN("$recursive")))
        return compiler_fail(
            in, home, given,
            "%s is not supported; use 2020-12, with $dynamicRef and $dynamicAnchor",
            value_show_bare(key).text);
    const char *advice = is_in_dialect ? NULL : advice_on_foreign(key, given);
    if (advice)
        return compiler_fail(
            in, home, given,
            "this use of %s is from another dialect, and would be misread; in 2020-12, %s",
            value_show_bare(key).text, advice);
    return word ? check_keyword(in, written, home, word, given)
                : check_unknown(in, home, key, given);
}

bool dialect_check(compiler *in, const value *written, const resource *home)
{
    for (size_t i = 0; i < value_length(written); i++)
        if (!check_member(in, written, home, i))
            return false;
    return true;
}
