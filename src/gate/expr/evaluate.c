/* The heart of the evaluator: evaluate() sends each kind of node to its function. Those for logic,
 * literals, calls and memos are here. */
#include "gate/expr/evaluate.h"

#include "base/stack.h"

OWN_FRAME bool wrong_kind(expr_run *run, const expr *node, const datum *found, const char *expected)
{
    return run_fail(run, found, "%s is %s, not %s", expr_show(node).text,
                    datum_describe(found).text, expected);
}

bool blame_source(expr_run *run, const expr *node)
{
    return !run->cannot_go_on && fault_add_context(&run->error, "%s", expr_show(node).text);
}

bool evaluate_as(expr_run *run, const expr *node, datum_kind kind, datum *out)
{
    return evaluate(run, node, out) &&
           (out->kind == kind || wrong_kind(run, node, out, datum_kind_name(kind)));
}

bool evaluate_flag(expr_run *run, const expr *node, bool *flag)
{
    datum result;
    bool ok = evaluate_as(run, node, DATUM_FLAG, &result);
    *flag = ok && result.flag;
    return ok;
}

/* Evaluates !, &&, || and ?: from left to right. An error on the left stays an error. CEL would let
 * `true` on the right of || absorb it, but then a misspelt key could pass. */
static bool evaluate_logic(expr_run *run, const expr *node, datum *out)
{
    bool first;
    if (!evaluate_flag(run, node->operands[0], &first))
        return false;
    if (node->kind == EXPR_CHOICE)
        return evaluate(run, node->operands[first ? 1 : 2], out);
    if (node->kind == EXPR_NOT)
        return datum_set_flag(out, !first);
    if (first == (node->kind == EXPR_OR))
        return datum_set_flag(out, first);
    return evaluate_as(run, node->operands[1], DATUM_FLAG, out);
}

/* Evaluates every operand, and gives them as a list. */
static bool evaluate_parts(expr_run *run, const expr *node, datum *out)
{
    datum *parts = run_alloc(run, node->count * sizeof *parts);
    for (size_t i = 0; parts && i < node->count; i++)
        if (!evaluate(run, node->operands[i], &parts[i]))
            return false;
    *out = (datum){.kind = DATUM_LIST, .parts = parts, .count = node->count};
    return parts != NULL;
}

OWN_FRAME static bool key_given_twice(expr_run *run, const expr *node, const datum *key)
{
    return run_fail(run, key, "%s repeats the key %s", expr_show(node).text, datum_show(key).text);
}

static bool evaluate_object(expr_run *run, const expr *node, datum *out)
{
    if (!evaluate_parts(run, node, out))
        return false;
    out->kind = DATUM_OBJECT;
    for (out->count = 0; out->count < node->count / 2; out->count++) {
        const datum *key = &out->parts[2 * out->count];
        bool is_repeated;
        if (key->kind != DATUM_TEXT && key->kind != DATUM_NUMBER && key->kind != DATUM_FLAG)
            return wrong_kind(run, node->operands[2 * out->count], key, "a key");
        if (!datum_find(run, out, key, &is_repeated, NULL))
            return false;
        if (is_repeated)
            return key_given_twice(run, node, key);
    }
    return true;
}

static bool evaluate_call(expr_run *run, const expr *node, datum *out)
{
    datum given[MOST_ARGUMENTS];
    for (size_t i = 0; i < node->count; i++) {
        datum_kind wanted = node->function->takes[i];
        if (wanted == ANY_KIND ? !evaluate(run, node->operands[i], &given[i])
                               : !evaluate_as(run, node->operands[i], wanted, &given[i]))
            return false;
    }
    return node->function->call(run, node, given, out);
}

/* Evaluates the operand of an EXPR_ONCE, and keeps its value or its error in `kept`. */
static bool fill_memo(expr_run *run, const expr *node, memo *kept)
{
    expr_lifetime outer = run->building_for;
    run->building_for = expr_lifetime_of(node->uses);
    if (!evaluate(run, node->operands[0], &kept->result)) {
        kept->error = arena_string(run_pool(run), span_of(run->error.message));
        kept->error_at = run->at;
        if (!kept->error || run->error.kind == FAULT_OUT_OF_MEMORY) {
            kept->error = OUT_OF_MEMORY;
            run_out_of_memory(run);
        }
    }
    run->building_for = outer;
    return !kept->error;
}

static bool evaluate_once(expr_run *run, const expr *node, datum *out)
{
    bool is_new;
    memo *kept = run_memo(run, node, expr_lifetime_of(node->uses), &is_new);
    if (!kept || (is_new && !fill_memo(run, node, kept)))
        return false;
    if (kept->error) {
        run->at = kept->error_at;
        return fault_set(&run->error, "%s", kept->error);
    }
    *out = kept->result;
    return true;
}

static bool evaluate_as_of(expr_run *run, datum *out)
{
    *out = (datum){.kind = DATUM_DATE, .date = run->inputs.as_of};
    return out->date.is_valid || run_fail(run, NULL, "as_of is not set");
}

static bool evaluate_derived(expr_run *run, const derived_spec *spec, datum *out)
{
    const value *result = NULL;
    if (!run->inputs.derived || derived_get(run->inputs.derived, spec, &result, &run->error))
        return datum_read(run, result, spec->has_document_offsets, out);
    run->at = NULL;
    return run->error.kind == FAULT_OUT_OF_MEMORY && run_out_of_memory(run);
}

bool evaluate(expr_run *run, const expr *node, datum *out)
{
    if (!run_spend(run, 1))
        return false;
    switch (node->kind) {
    case EXPR_CONSTANT:
        *out = node->constant;
        return true;
    case EXPR_POLICY_VALUE:
        return datum_read(run, node->policy_value, false, out);
    case EXPR_SELF:
        return datum_read(run, run->self, true, out);
    case EXPR_PARENT:
        return datum_read(run, run->parent, true, out);
    case EXPR_DERIVED:
        return evaluate_derived(run, node->derived, out);
    case EXPR_AS_OF:
        return evaluate_as_of(run, out);
    case EXPR_FORMAT:
        return datum_set_text(out, span_of(run->inputs.format ? run->inputs.format : "json"));
    case EXPR_ITEM:
        *out = *run->items[node->depth];
        return true;
    case EXPR_MEMBER:
    case EXPR_HAS:
    case EXPR_MEMBER_OR:
        return evaluate_member(run, node, out);
    case EXPR_INDEX:
        return evaluate_index(run, node, out);
    case EXPR_LIST:
        return evaluate_parts(run, node, out);
    case EXPR_OBJECT:
        return evaluate_object(run, node, out);
    case EXPR_CALL:
        return evaluate_call(run, node, out);
    case EXPR_ONCE:
        return evaluate_once(run, node, out);
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CHOICE:
        return evaluate_logic(run, node, out);
    case EXPR_NEGATE:
        return evaluate_negation(run, node, out);
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_REMAINDER:
        return evaluate_arithmetic(run, node, out);
    case EXPR_IN:
        return evaluate_membership(run, node, out);
    default:
        return (expr_is_loop(node) ? evaluate_loop : evaluate_comparison)(run, node, out);
    }
}
