/* An outline: what a policy implies about each place in a document.
 *
 * It keeps two sets of demands for each place. The sure ones hold of every document that passes,
 * and make the JSON Schema. The likely ones add what conditional rules, warnings and examples
 * suggest, and tell a writer what is expected. */
#pragma once

#include "gate/policy/policy.h"

/* A set of sorts of value. Zero stands for nothing being known. Null is dealt with apart. */
typedef enum {
    SORT_BOOLEAN = 1,
    SORT_INTEGER = 2,
    SORT_FRACTION = 4,
    SORT_NUMBER = SORT_INTEGER | SORT_FRACTION,
    SORT_TEXT = 8,
    SORT_LIST = 16,
    SORT_OBJECT = 32,
} sort;

typedef struct {
    const value *number; /* NULL for no bound */
    bool is_exclusive;
} bound;

/* A zeroed one demands nothing. */
typedef struct {
    unsigned sorts;
    bool is_required, bars_null;
    bool is_closed; /* an object has no other members */
    bool is_nonempty, is_unique;
    bool is_filled; /* text is no placeholder */
    bool is_date;   /* a sure one is YYYY-MM-DD */
    bound min, max;
    const value *allowed; /* a list of values that are neither lists nor objects */
    span pattern;         /* which the whole text matches */
} demands;

/* A JSON Schema of the policy, which a value at some place must fit. */
typedef struct whole_schema {
    const struct whole_schema *next;
    const value *written;
    bool spares_null;
} whole_schema;

typedef struct outline {
    span key, description;
    demands sure, likely;
    struct outline *first_member, *last_member, *next;
    struct outline *items, *any_member; /* each may be NULL */
    const whole_schema *schemas;
    size_t depth;
    bool is_recursive; /* it holds its own like again, which the outline does not follow */
} outline;

/* Set `rules`, and end with outliner_free(). */
typedef struct {
    const policy *rules;
    outline root;
    arena pool;
    bool failed; /* memory ran out */
    bool is_cut; /* a limit was reached, so the outline says less than it could */
    size_t count, steps;
    outline spare; /* stands for any place that was not made */

    /* What expressions that read no document are evaluated with. */
    reading no_document;
    derivation derived;
    expr_run expressions;
} outliner;

/* A place, as one rule sees it. */
typedef struct {
    outline *at;  /* NULL if the rule speaks of no place of the document */
    bool is_sure; /* what it demands there holds of every document that passes */

    /* It demands that of null too. Otherwise a null there may be taken for absent, and escape. */
    bool sees_null;
} place;

/* Gathers all that the policy implies, as `root`. */
void outliner_run(outliner *self);
void outliner_free(outliner *self);

/* These make the place if it is new. They never return NULL. */
outline *outline_member(outliner *self, outline *holder, span key);
outline *outline_items(outliner *self, outline *holder);
outline *outline_any_member(outliner *self, outline *holder);

/* `bars_null` counts only where the place sees null. */
void outline_demand(place where, demands more);

/* The sorts that are expected there, or zero for any. */
unsigned outline_sorts(const outline *node);

/* The one of those to write, where only one can be. */
sort outline_first_sort(const outline *node);

/* A key to write for an object's `any_member`: that of an example, if there was one. */
static inline span outline_free_key(const outline *object)
{
    return object->any_member->key.length ? object->any_member->key : SPAN("main");
}

unsigned sort_of_value(const value *given);

/* What one rule demands of the places that its scope picks. */
typedef struct {
    outliner *maker;
    const policy_rule *rule;
    place self;
    outline *parent; /* the nearest object above `self`, or NULL */
    bool null_is_absent;
} rule_reach;

/* The member `key`. If the rule `needs` it, the holder is an object that has it. */
place reach_member(const rule_reach *reach, place holder, span key, bool needs);

/* Follows a scope from a place. If it `must_pick` something, the way there is required. */
place reach_scope(rule_reach *reach, place from, const selector *scope, bool must_pick);

/* The three sources. An expression that is `demanded` is true of whatever passes. */
void outline_from_check(const rule_reach *reach);
void outline_from_expression(const rule_reach *reach, const expr *compiled, bool is_demanded);
void outline_from_schema(const rule_reach *reach);

/* A parameter of the rule's check, which is not given if the check has none of that name. */
const param *rule_param(const policy_rule *rule, const char *name);
