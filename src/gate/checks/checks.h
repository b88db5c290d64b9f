/* The built-in checks. gate/policy/builtins.c registers them. */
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

/* Makes the error of the context's expressions the check's. `name` is the parameter, or "". */
outcome check_expression_error(check_context *context, const char *name);

/* Gives the finding its measure, whose limits are the parameters `min` and `max`. Returns false
 * when memory runs out. */
bool check_set_measure(check_context *context, finding_measure measure, const param *min,
                       const param *max);

/* Visits the items of the lists that `items` picks from `node`. It is not ok if a list is missing
 * or is none, or if a misfit stands in the way, and an error if the visitor stops it, having
 * written the message. */
outcome check_walk_items(check_context *context, const selector *items, const value *node,
                         const trail *where, node_visitor visit, void *visitor);
