/* What a rule's JSON Schema implies. */
#include "gate/brief/outline.h"

#include "base/pieces.h"
#include "gate/schema/keywords.h"

/* The schemas that are being read, innermost first. */
typedef struct open_schema {
    const struct open_schema *outer;
    const schema *node;
    size_t depth;
} open_schema;

typedef struct {
    const rule_reach *reach;
    const open_schema *open;
    bool is_one_choice; /* the schema is one of several, so it adds keys and sorts but no limits */
} schema_reader;

static void take_schema(schema_reader in, place at, const schema *node);

static const clause *clause_named(const schema *node, const char *name)
{
    for (size_t i = 0; i < node->clause_count; i++)
        if (strcmp(node->clauses[i].word->name, name) == 0)
            return &node->clauses[i];
    return NULL;
}

static const value *given_for(const schema *node, const char *name)
{
    const clause *found = clause_named(node, name);
    return found ? found->given : NULL;
}

static bool has_type(const schema *node, value_kind kind)
{
    const clause *type = clause_named(node, "type");
    return type && type->types >> kind & 1;
}

static unsigned sorts_of(const schema *node)
{
    const clause *type = clause_named(node, "type");
    unsigned sorts = type && type->types & TYPE_INTEGER ? SORT_INTEGER : 0;
    for (value_kind kind = VALUE_FALSE; kind <= VALUE_OBJECT; kind++)
        sorts |= has_type(node, kind) ? sort_of_value(&(value){.kind = kind & 7U}) : 0;
    return sorts;
}

/* The values that `const` or `enum` allows, as a list. NULL if there are none, or one is not
 * plain. */
static const value *choices_of(outliner *maker, const schema *node)
{
    const value *constant = given_for(node, "const");
    value *choices = constant ? arena_alloc(&maker->pool, sizeof *choices) : NULL;
    maker->failed |= constant && !choices;
    if (choices)
        *choices = value_make(VALUE_LIST, constant, 1, 0);
    const value *list = choices ? choices : given_for(node, "enum");
    for (size_t i = 0; list && i < value_length(list); i++)
        if (value_is_container(value_item(list, i)))
            return NULL;
    return value_is_empty(list) ? NULL : list;
}

static bound bound_of(const schema *node, const char *inclusive, const char *exclusive)
{
    const value *strict = given_for(node, exclusive);
    return (bound){strict ? strict : given_for(node, inclusive), strict != NULL};
}

/* Whether the schema is of that one sort, and its keyword for a least size is above zero. */
static bool wants_some(const schema *node, const char *keyword_name, unsigned only_sort)
{
    const clause *least = clause_named(node, keyword_name);
    return least && least->bound > 0 && sorts_of(node) == only_sort;
}

static void take_limits(schema_reader in, place at, const schema *node)
{
    const clause *format = clause_named(node, "format");
    const value *pattern = given_for(node, "pattern");
    outline_demand(at,
                   (demands){
                       sorts_of(node),
                       .bars_null = sorts_of(node) && !has_type(node, VALUE_NULL),
                       .is_nonempty = wants_some(node, "minItems", SORT_LIST) ||
                                      wants_some(node, "minLength", SORT_TEXT),
                       .is_unique = value_is(given_for(node, "uniqueItems"), VALUE_TRUE),
                       .is_date = format && format->format && value_is_text(format->given, "date"),
                       .min = bound_of(node, "minimum", "exclusiveMinimum"),
                       .max = bound_of(node, "maximum", "exclusiveMaximum"),
                       .allowed = choices_of(in.reach->maker, node),
                   });
    bool is_anchored = pattern && value_length(pattern) > 2 && pattern->bytes[0] == '^' &&
                       pattern->bytes[value_length(pattern) - 1] == '$';
    if (is_anchored)
        outline_demand((place){.at = at.at},
                       (demands){.pattern = {pattern->bytes + 1, value_length(pattern) - 2}});
}

static place member_of(schema_reader in, place holder, const value *key)
{
    return (place){outline_member(in.reach->maker, holder.at, value_span(key)), holder.is_sure,
                   !in.reach->null_is_absent};
}

static void take_members(schema_reader in, place at, const schema *node)
{
    const clause *properties = clause_named(node, "properties");
    for (size_t i = 0; properties && i < properties->count; i++)
        take_schema(in, member_of(in, at, value_key_at(properties->given, i)),
                    properties->schemas[i]);
    const value *required = in.is_one_choice ? NULL : given_for(node, "required");
    for (size_t i = 0; required && i < value_length(required); i++)
        outline_demand(member_of(in, at, value_item(required, i)), (demands){.is_required = true});
    const clause *others = clause_named(node, "additionalProperties");
    if (!others || in.is_one_choice || clause_named(node, "patternProperties"))
        return;
    at.is_sure &= !in.reach->null_is_absent && !in.reach->maker->is_cut;
    if (others->given->kind == VALUE_FALSE)
        outline_demand(at, (demands){.is_closed = true});
    else if (others->given->kind == VALUE_OBJECT)
        take_schema(in, (place){outline_any_member(in.reach->maker, at.at), .sees_null = true},
                    others->schemas[0]);
}

static bool is_only_null(const schema *node)
{
    return has_type(node, VALUE_NULL) && !sorts_of(node);
}

/* Reads anyOf or oneOf. Generators write an optional value as a choice between it and null, and
 * that is read as the value alone. */
static void take_choices(schema_reader in, place at, const clause *choices)
{
    size_t count = 0;
    for (size_t i = 0; i < choices->count; i++)
        count += !is_only_null(choices->schemas[i]);
    in.is_one_choice |= count > 1;
    at = (place){at.at, .sees_null = at.sees_null && count == choices->count};
    for (size_t i = 0; i < choices->count; i++)
        if (!is_only_null(choices->schemas[i]))
            take_schema(in, at, choices->schemas[i]);
}

static void take_parts(schema_reader in, place at, const schema *node)
{
    for (size_t index = 0; index < node->clause_count; index++) {
        const clause *each = &node->clauses[index];
        span name = span_of(each->word->name);
        if (span_is_among(name, "anyOf oneOf"))
            take_choices(in, at, each);
        else if (span_is(name, "$ref"))
            take_schema(in, at, each->schemas[0]);
        else if (span_is(name, "items") && each->given->kind == VALUE_OBJECT &&
                 !clause_named(node, "prefixItems"))
            take_schema(in, (place){outline_items(in.reach->maker, at.at), at.is_sure, true},
                        each->schemas[0]);
        for (size_t i = 0; span_is(name, "allOf") && i < each->count; i++)
            take_schema(in, at, each->schemas[i]);
    }
}

/* False for a schema that is being read already, and once a limit is reached. */
static bool may_enter(schema_reader in, place at, const schema *node)
{
    outliner *maker = in.reach->maker;
    for (const open_schema *each = in.open; each; each = each->outer) {
        if (each->node == node) {
            at.at->is_recursive = true;
            return false;
        }
    }
    bool has_room = maker->steps++ < LIMIT_OUTLINE_STEPS &&
                    (!in.open || in.open->depth < 4 * (size_t)LIMIT_OUTLINE_DEPTH);
    maker->is_cut |= !has_room;
    return has_room;
}

static void take_schema(schema_reader in, place at, const schema *node)
{
    if (!may_enter(in, at, node))
        return;
    open_schema here = {in.open, node, in.open ? in.open->depth + 1 : 0};
    in.open = &here;
    const value *description = value_get(node->written, SPAN("description"));
    if (value_is(description, VALUE_TEXT) && !at.at->description.length)
        at.at->description = value_span(description);
    if (in.is_one_choice)
        at.at->likely.sorts |= sorts_of(node);
    else
        take_limits(in, at, node);
    take_members(in, at, node);
    take_parts(in, at, node);
}

static bool refers_outside(const value *written)
{
    const char *const keys[] = {"$ref", "$dynamicRef"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value *target = value_get(written, span_of(keys[i]));
        if (value_is(target, VALUE_TEXT) && span_first(value_span(target)) != '#')
            return true;
    }
    for (size_t i = 0; value_is_container(written) && i < value_length(written); i++)
        if (refers_outside(value_child_at(written, i)))
            return true;
    return false;
}

/* Keeps the rule's schema to be passed on whole, if it is of the newest draft and refers to no
 * other file. */
static void keep_whole(const rule_reach *reach, const schema *compiled)
{
    dialect speaks = compiled->home->speaks;
    if (!reach->self.is_sure || reach->null_is_absent || speaks.draft != DRAFT_2020 ||
        speaks.left_out || compiled->written->kind != VALUE_OBJECT ||
        refers_outside(compiled->written))
        return;
    whole_schema *kept = arena_alloc(&reach->maker->pool, sizeof *kept);
    reach->maker->failed |= !kept;
    if (kept) {
        *kept = (whole_schema){reach->self.at->schemas, compiled->written, !reach->self.sees_null};
        reach->self.at->schemas = kept;
    }
}

void outline_from_schema(const rule_reach *reach)
{
    const schema *compiled = rule_param(reach->rule, "schema")->prepared;
    take_schema((schema_reader){.reach = reach}, reach->self, compiled);
    keep_whole(reach, compiled);
}
