/* This folder holds the built-in checks, each in a file with its name. A check judges one node of a
 * document; model/check.h says how. Start with nonempty.c, which is the smallest.
 * gate/policy/builtins.c registers the checks, and docs/reference/policies.md describes them for
 * users. The functions below are what several of them share. */
#pragma once

#include "model/check.h"

extern const check_spec acyclic_check;
extern const check_spec date_order_check;
extern const check_spec enum_check;
extern const check_spec expr_check;
extern const check_spec max_delta_pct_check;
extern const check_spec none_check;
extern const check_spec nonempty_check;
extern const check_spec range_check;
extern const check_spec references_check;
extern const check_spec regex_check;
extern const check_spec required_check;
extern const check_spec schema_check;
extern const check_spec share_check;
extern const check_spec ratio_check;
extern const check_spec sum_equals_check;
extern const check_spec unique_check;

/* Adds the names with `separator` between them. */
void add_field_names(buffer *out, field_list fields, const char *separator);

/* Reports the error that an expression has just met as the check's own. `name` is the parameter
 * that holds the expression, or "". */
outcome check_expression_error(check_context *context, const char *name);

/* Adds "from 1 to 5", "at least 1" or "at most 5". One of the bounds must be given. */
void check_add_bounds(buffer *out, const param *min, const param *max);

/* Gives the finding its measure, whose limits are the parameters `min` and `max`. Returns false
 * when memory runs out. */
bool check_set_measure(check_context *context, finding_measure measure, const param *min,
                       const param *max);

/* Visits the items of the lists that `items` picks from `node`. The outcome is not ok if a list is
 * missing, or a value of another type stands in its place or on the way to it. It is an error if
 * the visitor stops the walk, which must then have written the message. */
outcome check_walk_items(check_context *context, const selector *items, const value *node,
                         const trail *where, node_visitor visit, void *visitor);
