#include "gate/schema/walk.h"

#include "base/memory.h"

buffer *walk_begin_violation(walk *run, const instance *it)
{
    buffer *message = run->context->message;
    if (run->tells == TELL_FIRST && it->where != run->told_from) {
        trail_add_path(message, it->where);
        buffer_add_string(message, ": ");
    }
    return message;
}

bool walk_end_violation(walk *run, const instance *it)
{
    enum { STEPS_OF_A_FINDING = 16 };
    check_context *context = run->context;
    if (run->tells == TELL_ALL && !run->has_stopped && walk_spend(run, it, STEPS_OF_A_FINDING)) {
        context->at = it->node;
        context->is_about_shape = true;
        context->report(context, it->where, OUTCOME_NOT_OK);
    }
    return false;
}

bool walk_fail(walk *run, const instance *it, const char *format, ...)
{
    check_context *context = run->context;
    if (run->has_stopped)
        return false;
    run->has_stopped = true;
    buffer_clear(context->message);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(context->message, format, arguments);
    va_end(arguments);
    if (it->where != context->where && strcmp(format, OUT_OF_MEMORY) != 0) {
        buffer_add_string(context->message, " (at ");
        trail_add_path(context->message, it->where);
        buffer_add_byte(context->message, ')');
    }
    context->at = it->node;
    return false;
}

bool walk_out_of_steps(walk *run, const instance *it)
{
    run->allowance.steps_left = 0;
    run->context->give_up = true;
    return walk_fail(run, it,
                     "the schema has spent its allowance of steps, so the rule stops here");
}

bool walk_out_of_memory(walk *run, const instance *it)
{
    run->context->give_up = true;
    return walk_fail(run, it, OUT_OF_MEMORY);
}

bool walk_matches(walk *run, const instance *it, const regex *pattern, span text)
{
    uint64_t cost = 0;
    regex_result result = regex_match_counting(pattern, text, &run->context->matcher, &cost);
    if (result == REGEX_OUT_OF_MEMORY)
        return walk_out_of_memory(run, it);
    if (result == REGEX_LIMIT_REACHED)
        walk_fail(run, it, "a pattern reached its limit of steps; simplify it");
    return walk_spend(run, it, cost) && result == REGEX_MATCH;
}

static bool apply_clauses(walk *run, const schema *node, const instance *it)
{
    bool ok = true;
    for (size_t i = 0; i < node->clause_count; i++) {
        const clause *each = &node->clauses[i];
        const keyword *word = each->word;
        bool applies =
            word->apply && (word->only_for == VALUE_NULL || word->only_for == it->node->kind);
        if (applies && !walk_goes_on(run, &ok, word->apply(run, each, it)))
            break;
    }
    return ok;
}

/* Calls `apply` with fresh marks of which parts are evaluated, and adds those to the instance's own
 * if the schema holds.
 *
 * Under TELL_ALL they are added even if it fails. The verdict is settled by then, and the same
 * parts would otherwise be reported again as unevaluated. */
static bool apply_with_own_marks(walk *run, const schema *node, const instance *it,
                                 bool (*apply)(walk *, const schema *, const instance *))
{
    size_t count = value_length(it->node);
    if (!walk_scan(run, it, count))
        return false;
    instance marked = {it->node, it->where, memory_alloc(count + 1)};
    if (!marked.evaluated)
        return walk_out_of_memory(run, it);
    memset(marked.evaluated, false, count);
    bool ok = apply(run, node, &marked);
    for (size_t i = 0; it->evaluated && (ok || run->tells == TELL_ALL) && i < count; i++)
        it->evaluated[i] |= marked.evaluated[i];
    memory_free(marked.evaluated);
    return ok;
}

bool walk_apply(walk *run, const schema *node, const instance *it)
{
    if (run->has_stopped || !walk_spend(run, it, 1 + node->clause_count))
        return false;
    if (node->written->kind == VALUE_FALSE)
        return VIOLATION(run, it, "the schema allows nothing here");
    if (run->depth == LIMIT_SCHEMA_DEPTH)
        return walk_fail(run, it, "schemas are nested deeper than the limit of %d",
                         LIMIT_SCHEMA_DEPTH);
    entered here = {run->scope, node->home};
    if (!run->scope || run->scope->home != node->home)
        run->scope = &here;
    run->depth++;
    bool ok = node->has_unevaluated && value_is_container(it->node)
                  ? apply_with_own_marks(run, node, it, apply_clauses)
                  : apply_clauses(run, node, it);
    run->depth--;
    run->scope = here.outer;
    return ok;
}

bool walk_try(walk *run, const schema *node, const instance *it)
{
    telling before = run->tells;
    run->tells = TELL_NOTHING;
    bool ok =
        it->evaluated ? apply_with_own_marks(run, node, it, walk_apply) : walk_apply(run, node, it);
    run->tells = before;
    return ok;
}

void walk_add_reason(walk *run, const schema *node, const instance *it)
{
    telling before = run->tells;
    const trail *told_before = run->told_from;
    run->tells = TELL_FIRST;
    run->told_from = it->where;
    walk_apply(run, node, &(instance){it->node, it->where, NULL});
    run->tells = before;
    run->told_from = told_before;
}

outcome schema_apply(const schema *compiled, check_context *context, schema_allowance *allowance)
{
    walk run = {.context = context, .allowance = *allowance};
    bool ok = walk_apply(&run, compiled, &(instance){context->node, context->where, NULL});
    *allowance = run.allowance;
    if (run.has_stopped)
        return OUTCOME_ERROR;
    context->is_reported = !ok;
    return ok ? OUTCOME_OK : OUTCOME_NOT_OK;
}
