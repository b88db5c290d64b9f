#include "gate/brief/settled.h"

#include "gate/expr/evaluate.h"

void settling_start(outliner *self)
{
    self->derived = (derivation){&self->no_document, .pool = &self->pool};
    expr_run_start(&self->expressions, (expr_inputs){.derived = &self->derived});
    self->expressions.building_for = EXPR_FOR_RUN;
}

static bool reads_input(const expr *node)
{
    if (node->kind == EXPR_AS_OF ||
        (node->kind == EXPR_DERIVED && !span_is(node->source, "family")))
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (reads_input(node->operands[i]))
            return true;
    return false;
}

const value *settled_value(outliner *self, const expr *compiled)
{
    expr_run *run = &self->expressions;
    if (compiled->uses || reads_input(compiled))
        return NULL;
    datum result;
    const value *tree = evaluate(run, compiled, &result) ? datum_to_tree(run, &result) : NULL;
    self->failed |= !tree && run->error.kind == FAULT_OUT_OF_MEMORY;
    return tree;
}

static settlement settled_logic(outliner *self, const expr *node)
{
    settlement first = settled_truth(self, node->operands[0]);
    if (node->kind == EXPR_ONCE || (node->kind == EXPR_NOT && first == SETTLED_NOT))
        return first;
    if (node->kind == EXPR_NOT)
        return first == SETTLED_TRUE ? SETTLED_FALSE : SETTLED_TRUE;
    settlement decisive = node->kind == EXPR_AND ? SETTLED_FALSE : SETTLED_TRUE;
    settlement second = first == decisive ? decisive : settled_truth(self, node->operands[1]);
    return second == decisive || first != SETTLED_NOT ? second : SETTLED_NOT;
}

settlement settled_truth(outliner *self, const expr *condition)
{
    if (!condition)
        return SETTLED_TRUE;
    if (condition->kind >= EXPR_ONCE && condition->kind <= EXPR_OR)
        return settled_logic(self, condition);
    const value *result = settled_value(self, condition);
    if (value_is(result, VALUE_TRUE))
        return SETTLED_TRUE;
    return value_is(result, VALUE_FALSE) ? SETTLED_FALSE : SETTLED_NOT;
}
