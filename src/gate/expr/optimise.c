/* Keeps the obvious way to write a rule linear. A part that stays the same while the expression
 * around it is repeated is remembered, and a loop that searches by a key gets an index. */
#include "gate/expr/tree.h"

/* The bit of `uses` that stands for the loop's own variable. */
static uint64_t item_of(const expr *loop)
{
    return (uint64_t)USES_ITEM << loop->depth;
}

/* Gives the loop a join if `key` depends on its item and `wanted` does not. An index pays only if
 * it outlives the value that is looked up in it. */
static bool try_join(expr *loop, const expr *guard, const expr *key, const expr *wanted)
{
    uint64_t indexed = loop->operands[0]->uses | key->uses | (guard ? guard->uses : 0);
    expr_lifetime lifetime = expr_lifetime_of(indexed & ~item_of(loop));
    if (!(key->uses & item_of(loop)) || wanted->uses & item_of(loop) ||
        lifetime >= expr_lifetime_of(wanted->uses))
        return false;
    loop->join = (expr_join){guard, key, wanted, lifetime};
    return true;
}

static bool try_comparison(expr *loop, const expr *guard, const expr *test)
{
    return test->kind == (loop->kind == EXPR_ALL ? EXPR_UNEQUAL : EXPR_EQUAL) &&
           (try_join(loop, guard, test->operands[0], test->operands[1]) ||
            try_join(loop, guard, test->operands[1], test->operands[0]));
}

/* Looks for `key == wanted && ...`, or under `all` for `key != wanted || ...`. Whatever comes
 * before the comparison must be a test of the item alone. */
static bool find_join(expr *loop, const expr *condition)
{
    if (condition->kind != (loop->kind == EXPR_ALL ? EXPR_OR : EXPR_AND))
        return try_comparison(loop, NULL, condition);
    return find_join(loop, condition->operands[0]) ||
           try_comparison(loop, condition->operands[0], condition->operands[1]);
}

/* Whether a node is a name or a chain of members, which costs less to evaluate than to remember. */
static bool is_cheap(const expr *node)
{
    return node->kind <= EXPR_ITEM ||
           ((node->kind == EXPR_MEMBER || node->kind == EXPR_HAS) && is_cheap(node->operands[0]));
}

/* Wraps a node in an EXPR_ONCE. */
static expr *remember(expr *node, arena *pool)
{
    expr *once = arena_alloc(pool, sizeof *once + sizeof(expr *));
    if (!once)
        return NULL;
    *once = (expr){.kind = EXPR_ONCE,
                   .hides_source = node->hides_source,
                   .source = node->source,
                   .operands = (expr **)(once + 1),
                   .count = 1,
                   .uses = node->uses};
    once->operands[0] = node;
    return once;
}

/* Returns the node to use in place of `node`. Without a memo it would be evaluated once in each
 * lifetime `repeated`. */
static expr *optimise(expr *node, expr_lifetime repeated, arena *pool)
{
    if (is_cheap(node))
        return node;
    expr_lifetime own = expr_lifetime_of(node->uses);
    if (expr_is_loop(node)) {
        node->join = (expr_join){0};
        if (node->kind != EXPR_MAP || node->count == 3)
            find_join(node, node->operands[1]);
    }
    for (size_t i = 0; i < node->count; i++) {
        bool is_body = expr_is_loop(node) && i > 0;
        node->operands[i] = optimise(node->operands[i], is_body ? EXPR_FOR_ITEM : own, pool);
        if (!node->operands[i])
            return NULL;
    }
    return own < repeated ? remember(node, pool) : node;
}

expr *expr_optimise(expr *root, arena *pool)
{
    return optimise(root, EXPR_FOR_SELF, pool);
}
