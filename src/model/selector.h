/* Scopes such as `budget.items[]`, field names such as `crew.size`, and the paths in findings. */
#pragma once

#include "base/error.h"
#include "model/value.h"

typedef enum { STEP_MEMBER, STEP_EACH_ITEM, STEP_EACH_MEMBER } step_kind;

typedef struct {
    step_kind kind;
    span key;
} selector_step;

/* A parsed scope or field. */
typedef struct {
    const selector_step *steps;
    size_t count;
    const char *name; /* for messages: as written, escaped and short */
} selector;

/* Parse a scope, and a field, which is a selector without `[]` and `*`. With no steps, either one
 * picks the node where it starts. */
bool selector_parse_scope(span text, arena *pool, selector *scope, fault *error);
bool selector_parse_field(span text, arena *pool, selector *field, fault *error);

/* The value of a field of `node`, or NULL if it is absent. */
static inline const value *selector_get(const selector *field, const value *node)
{
    for (size_t i = 0; i < field->count; i++)
        node = value_get(node, field->steps[i].key);
    return node;
}

/* The way to a node, from its last step back. NULL is the root. It lives on the stack of whoever
 * walks the tree, and becomes text only when a finding is wanted. */
typedef struct trail {
    const struct trail *parent;
    span key; /* of a member; for an item of a list it has no bytes */
    size_t index;
    const value *holder; /* the list or object that this step enters, where that is known */
} trail;

/* The nearest object above a node, or NULL. */
static inline const value *trail_parent(const trail *where)
{
    while (where && !value_is(where->holder, VALUE_OBJECT))
        where = where->parent;
    return where ? where->holder : NULL;
}

/* How many steps lead from the root to the node. */
static inline size_t trail_depth(const trail *where)
{
    size_t depth = 0;
    for (; where; where = where->parent)
        depth++;
    return depth;
}

/* Stands in a trail's `key` for a step that only a derived value has, which paths leave out. */
extern const char unshown_key[];

/* Adds the node's path, such as `$.tasks[3]`. */
void trail_add_path(buffer *out, const trail *where);

/* Adds the scope that picks the node and its like, `tasks[]`. For the root that is nothing. */
void trail_add_scope(buffer *out, const trail *where);

/* Called for each node that is picked. Returns false to stop the walk. */
typedef bool (*node_visitor)(const value *node, const trail *where, void *context);

/* Visits what `scope` picks, in document order. Returns false if the visitor stopped it. */
bool selector_walk(const selector *scope, const value *root, node_visitor visit, void *context);

/* The same from a node further down, which `where` leads to. */
bool selector_walk_from(const selector *scope, const value *node, const trail *where,
                        node_visitor visit, void *context);
