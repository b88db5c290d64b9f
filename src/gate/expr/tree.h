/* The nodes of a compiled expression. */
#pragma once

#include "gate/expr/functions.h"

/* The order matters: code tests for ranges of these, such as the names, which end with
 * EXPR_ITEM. */
typedef enum {
    EXPR_CONSTANT,
    EXPR_POLICY_VALUE, /* `vars`, or a member of it */
    EXPR_SELF,
    EXPR_PARENT,
    EXPR_DERIVED,
    EXPR_AS_OF,
    EXPR_FORMAT,
    EXPR_ITEM, /* the variable of a loop */

    EXPR_MEMBER,
    EXPR_HAS,
    EXPR_MEMBER_OR, /* a.?b.orValue(c) */
    EXPR_INDEX,
    EXPR_LIST,
    EXPR_OBJECT,
    EXPR_CALL,
    EXPR_ONCE, /* the value of its one operand is remembered */

    EXPR_NOT,
    EXPR_AND,
    EXPR_OR,
    EXPR_CHOICE,

    EXPR_NEGATE,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,

    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_BELOW,
    EXPR_AT_MOST,
    EXPR_ABOVE,
    EXPR_AT_LEAST,
    EXPR_IN,

    /* The operands of a loop are its list, a condition, and for EXPR_MAP a result. */
    EXPR_ALL,
    EXPR_EXISTS,
    EXPR_EXISTS_ONE,
    EXPR_FILTER,
    EXPR_MAP,
} expr_kind;

/* What a value depends on. The variable of the loop at depth n is USES_ITEM << n. */
enum { USES_PARENT = 1, USES_SELF = 2, USES_ITEM = 4 };

/* How a loop can find the items that matter without trying each: they are those for which `guard`,
 * if there is one, holds and `key` equals `wanted`. */
typedef struct {
    const expr *guard, *key, *wanted;
    expr_lifetime lifetime; /* of an index over the keys */
} expr_join;

struct expr {
    expr_kind kind;
    bool hides_source; /* copied from the compiler */
    span source;
    expr **operands;
    size_t count;  /* of operands */
    size_t height; /* the levels of nodes below it */
    uint64_t uses; /* the USES_ bits of all that it reads */
    size_t depth;  /* of a loop, and of its variable */
    span name;     /* of a member, or of a loop's variable */
    union {
        datum constant;
        const value *policy_value;
        const derived_spec *derived;
        expr_join join;
        struct {
            const expr_function *function;
            const regex *pattern; /* if it was known at load */
        };
    };
};

static inline bool expr_is_loop(const expr *node)
{
    return node->kind >= EXPR_ALL;
}

static inline bool expr_reads_member(const expr *node)
{
    return node->kind == EXPR_MEMBER || node->kind == EXPR_MEMBER_OR || node->kind == EXPR_HAS;
}

/* The node itself, or for an EXPR_ONCE the one that it remembers. */
static inline const expr *expr_without_memo(const expr *node)
{
    return node->kind == EXPR_ONCE ? node->operands[0] : node;
}

/* For how long a value with these USES_ bits stays the same. */
static inline expr_lifetime expr_lifetime_of(uint64_t uses)
{
    if (uses >= USES_ITEM)
        return EXPR_FOR_ITEM;
    return uses >= USES_SELF ? EXPR_FOR_SELF : (expr_lifetime)uses;
}

/* Arranges for repeated work to be done once. Returns NULL when memory runs out. */
expr *expr_optimise(expr *root, arena *pool);

/* The source, for a message: on one line, escaped and short. If that is hidden, it is the name of
 * the field that the node reads. */
shown expr_show(const expr *node);
