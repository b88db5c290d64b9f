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

/* What is demanded of the value at one place. A zeroed one demands nothing. */
typedef struct {
    unsigned sorts;
    bool is_required, bars_null;
    bool is_closed; /* an object has no other members */
    bool is_nonempty, is_unique;
    bool is_filled; /* text is no placeholder */
    bool is_date;   /* among sure demands, that means YYYY-MM-DD */
    bound min, max;
    const value *allowed; /* a list of values that are neither lists nor objects */
    span pattern;         /* which the whole text matches */
} demands;

/* A JSON Schema of the policy, which a value at some place must fit. */
typedef struct whole_schema {
    const struct whole_schema *next;
    const value *written;
    bool spares_null; /* null need not fit it */
} whole_schema;

/* One place of a document, with the places inside it. */
typedef struct outline {
    span key, description;
    demands sure, likely;
    struct outline *first_member, *last_member, *next;
    /* Of a list, and under keys of the writer's choice; or NULL. */
    struct outline *items, *any_member;
    const whole_schema *schemas;
    size_t depth;
    bool is_recursive; /* its schema contains itself here, which is not followed */
} outline;

/* What makes an outline, and owns it. Set `rules`, call outliner_run(), and end with
 * outliner_free(). */
typedef struct {
    const policy *rules;
    outline root;
    arena pool;
    bool failed;         /* memory ran out */
    bool is_cut;         /* a limit was reached, so the outline says less than it could */
    size_t count, steps; /* the places made, and the schemas entered */
    outline spare;       /* stands for any place that was not made */

    /* What expressions that read no document are evaluated with. */
    reading no_document;
    derivation derived;
    expr_run expressions;
} outliner;

/* A place, as one rule sees it. */
typedef struct {
    outline *at;  /* NULL if the rule speaks of no place of the document */
    bool is_sure; /* what it demands there holds of every document that passes */

    /* Whether its demands apply to null too. Otherwise a null there may be taken for absent, and
     * escape them. */
    bool sees_null;
} place;

/* Gathers all that the policy implies, as `root`. */
void outliner_run(outliner *self);
void outliner_free(outliner *self);

/* These return a place inside `holder`, and make it if it is new. They never return NULL. */
outline *outline_member(outliner *self, outline *holder, span key);
outline *outline_items(outliner *self, outline *holder);
outline *outline_any_member(outliner *self, outline *holder);

/* Adds to the demands on a place. `bars_null` counts only where the place sees null. */
void outline_demand(place where, demands more);

/* The sorts that are expected there, or zero for any. */
unsigned outline_sorts(const outline *node);

/* The sort to write, where only one of those expected can be. */
sort outline_first_sort(const outline *node);

/* A key to write for an object's `any_member`: that of an example, if there was one. */
static inline span outline_free_key(const outline *object)
{
    return object->any_member->key.length ? object->any_member->key : SPAN("main");
}

unsigned sort_of_value(const value *given);

/* A rule that is being read, and the place that its scope picks. */
typedef struct {
    outliner *maker;
    const policy_rule *rule;
    place self;
    outline *parent; /* the nearest object above `self`, or NULL */
    bool null_is_absent;
} rule_reach;

/* Returns the place of the member `key`. If the rule `needs` it, this also demands that the holder
 * is an object that has it. */
place reach_member(const rule_reach *reach, place holder, span key, bool needs);

/* Follows a scope from a place. If it `must_pick` something, the way there is required. */
place reach_scope(rule_reach *reach, place from, const selector *scope, bool must_pick);

/* These note what a rule's check, an expression and a rule's schema imply. An expression that
 * `is_demanded` is true of whatever passes. */
void outline_from_check(const rule_reach *reach);
void outline_from_expression(const rule_reach *reach, const expr *compiled, bool is_demanded);
void outline_from_schema(const rule_reach *reach);

/* The parameter `name` of the rule's check. If the check has no such parameter, it counts as not
 * given. */
const param *rule_param(const policy_rule *rule, const char *name);
