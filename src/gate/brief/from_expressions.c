/* What an expression implies: the keys that it reads, their sorts, and their bounds.
 *
 * A missing key or a wrong sort is an error, so whatever is sure to be evaluated is sure to be
 * there. The right side of `||`, and the body of a loop, are not sure to be evaluated. */
#include "gate/brief/outline.h"

#include "base/pieces.h"
#include "gate/brief/settled.h"
#include "gate/expr/tree.h"

/* How much is known of a part of an expression, in a document that passes: that it may be
 * evaluated, that it is, or that it is and gives true. */
typedef enum { MAY_RUN, RUNS, IS_TRUE } certainty;

typedef struct {
    const rule_reach *reach;
    outline *items[LIMIT_EXPR_LOOP_DEPTH]; /* what the variable of each loop stands for */
} reader;

static place walk(reader *in, const expr *node, certainty known);

/* What is known of an operand that is evaluated with its node, but need not be true when that
 * is. */
static certainty at_most_runs(certainty known)
{
    return known == IS_TRUE ? RUNS : known;
}

static void expect(place at, unsigned sorts)
{
    outline_demand(at, (demands){sorts, .bars_null = true});
}

/* The same place, for a demand that not every passing document meets. */
static place only_likely(place at)
{
    return (place){at.at, .sees_null = at.sees_null};
}

static place walk_member(reader *in, const expr *node, certainty known)
{
    place holder = walk(in, node->operands[0], at_most_runs(known));
    bool needs =
        node->kind == EXPR_MEMBER ? known != MAY_RUN : node->kind == EXPR_HAS && known == IS_TRUE;
    place member = reach_member(in->reach, holder, node->name, needs);
    if (node->kind == EXPR_MEMBER_OR) {
        const value *fallback = settled_value(in->reach->maker, node->operands[1]);
        walk(in, node->operands[1], MAY_RUN);
        if (fallback && fallback->kind != VALUE_NUMBER)
            outline_demand((place){.at = member.at}, (demands){.sorts = sort_of_value(fallback)});
    }
    return node->kind == EXPR_HAS ? (place){0} : member;
}

static place walk_index(reader *in, const expr *node, certainty known)
{
    place holder = walk(in, node->operands[0], at_most_runs(known));
    const value *key = settled_value(in->reach->maker, node->operands[1]);
    walk(in, node->operands[1], MAY_RUN);
    if (value_is(key, VALUE_TEXT))
        return reach_member(in->reach, holder, value_span(key), known != MAY_RUN);
    bool is_item = holder.at && value_is(key, VALUE_NUMBER);
    return (place){.at = is_item ? outline_items(in->reach->maker, holder.at) : NULL};
}

static void walk_logic(reader *in, const expr *node, certainty known)
{
    settlement first = settled_truth(in->reach->maker, node->operands[0]);
    bool is_and = node->kind == EXPR_AND;
    if (first == (is_and ? SETTLED_FALSE : SETTLED_TRUE))
        return;
    walk(in, node->operands[0], is_and ? known : at_most_runs(known));
    bool is_reached = first != SETTLED_NOT || (is_and && known == IS_TRUE);
    walk(in, node->operands[1], is_reached ? known : MAY_RUN);
}

static place walk_choice(reader *in, const expr *node, certainty known)
{
    settlement test = settled_truth(in->reach->maker, node->operands[0]);
    if (test != SETTLED_NOT)
        return walk(in, node->operands[test == SETTLED_TRUE ? 1 : 2], known);
    walk(in, node->operands[0], at_most_runs(known));
    place first = walk(in, node->operands[1], MAY_RUN);
    place second = walk(in, node->operands[2], MAY_RUN);
    return first.at ? first : second;
}

static bool is_time(const expr *node)
{
    node = expr_without_memo(node);
    if (node->kind == EXPR_ADD || node->kind == EXPR_SUBTRACT)
        return is_time(node->operands[0]) || is_time(node->operands[1]);
    return node->kind == EXPR_AS_OF ||
           (node->kind == EXPR_CALL && span_is_among(span_of(node->function->name),
                                                     "date timestamp duration add_working_days"));
}

static bool is_number(const expr *node)
{
    node = expr_without_memo(node);
    if (node->kind == EXPR_ADD)
        return is_number(node->operands[0]) || is_number(node->operands[1]);
    if (node->kind == EXPR_CALL)
        return span_is_among(span_of(node->function->name),
                             "size sum abs round int number days_between working_days_between");
    return (node->kind == EXPR_CONSTANT && node->constant.kind == DATUM_NUMBER) ||
           (node->kind >= EXPR_NEGATE && node->kind <= EXPR_REMAINDER && !is_time(node));
}

/* Notes what the value at `at` is likely to be, given that it is added to `other` or compared with
 * it. */
static void expect_like(reader *in, place at, const expr *other)
{
    const value *given = settled_value(in->reach->maker, other);
    if (is_time(other))
        outline_demand(only_likely(at), (demands){SORT_TEXT, .is_date = true});
    else if (is_number(other))
        expect(only_likely(at), SORT_NUMBER);
    else if (!value_is_absent_or_null(given))
        outline_demand((place){.at = at.at}, (demands){.sorts = sort_of_value(given)});
}

/* Notes the bound that `at relation limit` sets, for a comparison that is true. */
static void take_bound(place at, expr_kind relation, const value *limit)
{
    if (!value_is(limit, VALUE_NUMBER) || relation == EXPR_UNEQUAL || !at.is_sure)
        return;
    bound edge = {limit, relation == EXPR_BELOW || relation == EXPR_ABOVE};
    outline_demand(
        at, (demands){
                SORT_NUMBER,
                .bars_null = true,
                .min = relation == EXPR_BELOW || relation == EXPR_AT_MOST ? (bound){0} : edge,
                .max = relation >= EXPR_ABOVE ? (bound){0} : edge,
            });
}

static expr_kind mirrored(expr_kind relation)
{
    if (relation == EXPR_BELOW || relation == EXPR_ABOVE)
        return relation == EXPR_BELOW ? EXPR_ABOVE : EXPR_BELOW;
    if (relation == EXPR_AT_MOST || relation == EXPR_AT_LEAST)
        return relation == EXPR_AT_MOST ? EXPR_AT_LEAST : EXPR_AT_MOST;
    return relation;
}

/* Walks an operator of arithmetic or a comparison. */
static void walk_pair(reader *in, const expr *node, certainty known)
{
    for (size_t side = 0; side < 2; side++) {
        place at = walk(in, node->operands[side], at_most_runs(known));
        const expr *other = node->operands[1 - side];
        if (!at.at)
            continue;
        if (node->kind >= EXPR_MULTIPLY && node->kind <= EXPR_REMAINDER)
            expect(at, SORT_NUMBER);
        if (node->kind >= EXPR_EQUAL && known == IS_TRUE)
            take_bound(at, side ? mirrored(node->kind) : node->kind,
                       settled_value(in->reach->maker, other));
        expect_like(in, at, other);
        if (node->kind == EXPR_SUBTRACT || (node->kind == EXPR_ADD && !outline_sorts(at.at)))
            expect(only_likely(at), SORT_NUMBER);
    }
}

static void walk_membership(reader *in, const expr *node, certainty known)
{
    place wanted = walk(in, node->operands[0], at_most_runs(known));
    const value *choices = settled_value(in->reach->maker, node->operands[1]);
    walk(in, node->operands[1], at_most_runs(known));
    if (!value_is(choices, VALUE_LIST) || value_length(choices) == 0)
        return;
    unsigned sorts = 0;
    for (size_t i = 0; i < value_length(choices); i++)
        sorts |= value_item(choices, i)->kind ? sort_of_value(value_item(choices, i)) : SORT_LIST;
    /* A list of dates that an expression made is spelt as text, but matches other spellings too. */
    const expr *list = expr_without_memo(node->operands[1]);
    bool is_literal =
        list->kind == EXPR_POLICY_VALUE || (list->kind == EXPR_LIST && list->height == 1);
    if (known == IS_TRUE && wanted.is_sure && is_literal && sorts < SORT_LIST)
        outline_demand(wanted, (demands){.bars_null = true, .allowed = choices});
    else if (sorts < SORT_LIST)
        outline_demand((place){.at = wanted.at}, (demands){.sorts = sorts});
}

static outline *walk_loop(reader *in, const expr *node, certainty known);

/* Walks an expression that gives a list, and returns the place of the document that its items come
 * from, or NULL. */
static outline *walk_items(reader *in, const expr *node, certainty known)
{
    node = expr_without_memo(node);
    if (expr_is_loop(node))
        return walk_loop(in, node, known);
    place list = walk(in, node, known);
    bool is_list = list.at && !(outline_sorts(list.at) & SORT_OBJECT);
    return is_list ? outline_items(in->reach->maker, list.at) : NULL;
}

/* Walks a loop, and returns the place that the items of its result come from, or NULL. */
static outline *walk_loop(reader *in, const expr *node, certainty known)
{
    outline *item = walk_items(in, node->operands[0], at_most_runs(known));
    place last = {0};
    for (size_t i = 1; i < node->count; i++) {
        in->items[node->depth] = item;
        last = walk(in, node->operands[i], MAY_RUN);
    }
    return node->kind == EXPR_MAP ? last.at : node->kind == EXPR_FILTER ? item : NULL;
}

static void walk_call(reader *in, const expr *node, certainty known)
{
    static const unsigned sorts[DATUM_OBJECT + 1] = {
        [DATUM_NUMBER] = SORT_NUMBER, [DATUM_TEXT] = SORT_TEXT, [DATUM_LIST] = SORT_LIST};
    span name = span_of(node->function->name);
    if (span_is(name, "sum")) {
        expect((place){.at = walk_items(in, node->operands[0], at_most_runs(known))}, SORT_NUMBER);
        return;
    }
    size_t dates = span_is_among(name, "date timestamp weekday add_working_days") ? 1
                   : span_is_among(name, "days_between working_days_between")     ? 2
                                                                                  : 0;
    for (size_t i = 0; i < node->count; i++) {
        place at = walk(in, node->operands[i], at_most_runs(known));
        if (sorts[node->function->takes[i]])
            expect(at, sorts[node->function->takes[i]]);
        if (i < dates)
            outline_demand(only_likely(at), (demands){SORT_TEXT, .is_date = true});
    }
}

static place walk_name(const reader *in, const expr *node, certainty known)
{
    const rule_reach *reach = in->reach;
    outline *root = &reach->maker->root;
    if (node->kind == EXPR_SELF)
        return known == MAY_RUN ? only_likely(reach->self) : reach->self;
    if (node->kind == EXPR_PARENT || node->kind == EXPR_ITEM)
        return (place){.at = node->kind == EXPR_ITEM ? in->items[node->depth] : reach->parent};
    bool is_document = node->kind == EXPR_DERIVED && span_is(node->source, "doc");
    bool is_sure = known != MAY_RUN && reach->self.is_sure && reach->self.at == root;
    return (place){is_document ? root : NULL, is_sure, true};
}

static place walk_operation(reader *in, const expr *node, certainty known)
{
    if (node->kind == EXPR_AND || node->kind == EXPR_OR)
        walk_logic(in, node, known);
    else if (node->kind == EXPR_CALL)
        walk_call(in, node, known);
    else if (node->kind == EXPR_IN)
        walk_membership(in, node, known);
    else if (expr_is_loop(node))
        walk_loop(in, node, known);
    else if (node->kind >= EXPR_ADD)
        walk_pair(in, node, known);
    else if (node->kind == EXPR_NOT || node->kind == EXPR_NEGATE)
        expect(walk(in, node->operands[0], at_most_runs(known)),
               node->kind == EXPR_NOT ? SORT_BOOLEAN : SORT_NUMBER);
    else
        for (size_t i = 0; i < node->count; i++)
            walk(in, node->operands[i], at_most_runs(known));
    return (place){0};
}

/* Notes what `node` implies. If the node does no more than read a place of the document, it returns
 * that place. */
static place walk(reader *in, const expr *node, certainty known)
{
    node = expr_without_memo(node);
    if (node->kind <= EXPR_ITEM)
        return walk_name(in, node, known);
    if (node->kind <= EXPR_MEMBER_OR)
        return walk_member(in, node, known);
    if (node->kind == EXPR_INDEX)
        return walk_index(in, node, known);
    return (node->kind == EXPR_CHOICE ? walk_choice : walk_operation)(in, node, known);
}

void outline_from_expression(const rule_reach *reach, const expr *compiled, bool is_demanded)
{
    reader in = {.reach = reach};
    place result = walk(&in, compiled, is_demanded ? IS_TRUE : MAY_RUN);
    if (is_demanded)
        expect(result, SORT_BOOLEAN);
}
