/* The check `expr`: an expression is true of the node. */
#include "gate/checks/checks.h"

#include "gate/expr/expr.h"

enum { EXPRESSION };

static const param_spec specs[] = {
    [EXPRESSION] = {"expr", PARAM_EXPRESSION, .required = true},
    {0},
};

static void describe(const param *params, buffer *out)
{
    expr_add_source(out, params[EXPRESSION].expression);
}

outcome check_expression_error(check_context *context, const char *name)
{
    const expr_run *run = context->expressions;
    if (run->error.kind == FAULT_OUT_OF_MEMORY)
        return check_out_of_memory(context);
    context->give_up = run->cannot_go_on;
    context->is_about_shape = run->at != NULL;
    context->quotes_source = run->at != NULL && !run->cannot_go_on;
    buffer_clear(context->message);
    return check_error(context, run->at, "%s%s%s", name, *name ? ": " : "", run->error.message);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const expr *condition = params[EXPRESSION].expression;
    outcome result = expr_test(condition, node, context->where, context->expressions);
    if (result == OUTCOME_OK)
        return result;
    expr_spot suspect;
    if (result == OUTCOME_ERROR ||
        !expr_explain(condition, context->expressions, context->message, &suspect))
        return check_expression_error(context, "");
    context->suspect = suspect.node;
    context->suspect_lacks = suspect.absent;
    context->quotes_source = true;
    context->at = context->expressions->at ? context->expressions->at : node;
    return result;
}

const check_spec expr_check = {
    .name = "expr",
    .summary = "the expression is true",
    .params = specs,
    .describe = describe,
    .run = run,
};
