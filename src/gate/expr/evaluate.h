/* What the files of the evaluator share. Each function sets the run's error before it returns
 * false. */
#pragma once

#include "gate/expr/run.h"
#include "gate/expr/tree.h"

/* Computes the value of `node`. */
bool evaluate(expr_run *run, const expr *node, datum *out);

/* Like evaluate(), but a value of any other kind is an error. */
bool evaluate_as(expr_run *run, const expr *node, datum_kind kind, datum *out);
bool evaluate_flag(expr_run *run, const expr *node, bool *flag);

/* Fails, saying that `node` gave `found` where `expected` was needed. */
bool wrong_kind(expr_run *run, const expr *node, const datum *found, const char *expected);

/* Puts the source of `node` before an error that was set without it, and returns false. */
bool blame_source(expr_run *run, const expr *node);

/* access.c */
bool evaluate_member(expr_run *run, const expr *node, datum *out);
bool evaluate_index(expr_run *run, const expr *node, datum *out);

/* arithmetic.c */
bool evaluate_arithmetic(expr_run *run, const expr *node, datum *out);
bool evaluate_negation(expr_run *run, const expr *node, datum *out);
bool add_numbers(expr_run *run, const expr *node, decimal a, decimal b, datum *out);

/* comparison.c. `order` is negative, zero or positive as `a` is below, equal to or above `b`. */
bool evaluate_comparison(expr_run *run, const expr *node, datum *out);
bool evaluate_membership(expr_run *run, const expr *node, datum *out);
bool compare_order(expr_run *run, const expr *node, const datum *a, const datum *b, int *order);

/* locate.c. The first field of `self` that `node` reads outside the body of a loop, unless it holds
 * a list or an object. Nothing is evaluated, so it costs no steps. */
expr_spot expr_first_field(const expr_run *run, const expr *node);

/* loops.c */
bool evaluate_loop(expr_run *run, const expr *node, datum *out);
