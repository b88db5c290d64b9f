/* Evaluates all, exists, exists_one, filter and map, over the items of a list or the keys of an
 * object. */
#include "gate/expr/evaluate.h"

#include "gate/expr/lookup.h"

/* A loop that is under way. */
typedef struct {
    const expr *node;
    datum range;         /* the list or the object */
    const lookup *index; /* if set, only the items that it finds are tried */
    size_t place;        /* of the next item */
    size_t matches;
    bool is_decided; /* no later item can change the result */
    datum_list results;
} loop;

static bool start(expr_run *run, loop *state)
{
    const expr *node = state->node;
    if (!evaluate(run, node->operands[0], &state->range))
        return false;
    if (!datum_is_container(&state->range))
        return wrong_kind(run, node->operands[0], &state->range, "a list or an object");
    if (node->kind == EXPR_MAP && node->count == 2)
        return datum_list_reserve(run, &state->results, state->range.count);
    const lookup *index;
    datum wanted;
    if (!lookup_for(run, node, &state->range, &index))
        return false;
    /* If `wanted` cannot be evaluated, the loop goes on without the index. It then meets that error
     * itself, or never needs the value. */
    if (!index || !evaluate(run, node->join.wanted, &wanted) || !lookup_can_answer(index, &wanted))
        return !run->cannot_go_on;
    state->index = index;
    return lookup_first(run, index, &wanted, &state->place);
}

static bool take_item(expr_run *run, loop *state, const datum *item)
{
    const expr *node = state->node;
    bool holds = true;
    bool has_condition = node->kind != EXPR_MAP || node->count == 3;
    if (has_condition && !evaluate_flag(run, node->operands[1], &holds))
        return false;
    state->matches += holds;
    state->is_decided = node->kind == (holds ? EXPR_EXISTS : EXPR_ALL);
    if (holds && node->kind == EXPR_FILTER)
        return datum_list_add(run, &state->results, item);
    if (!holds || node->kind != EXPR_MAP)
        return true;
    datum result;
    return evaluate(run, node->operands[node->count - 1], &result) &&
           datum_list_add(run, &state->results, &result);
}

bool evaluate_loop(expr_run *run, const expr *node, datum *out)
{
    loop state = {.node = node};
    if (!start(run, &state))
        return false;
    while (state.place < state.range.count && !state.is_decided) {
        datum item;
        run->items[node->depth] = &item;
        bool ok =
            datum_item(run, &state.range, state.place, &item) && take_item(run, &state, &item);
        run->items[node->depth] = NULL;
        if (!ok)
            return false;
        state.place = state.index ? lookup_next(state.index, state.place) : state.place + 1;
    }
    if (node->kind == EXPR_FILTER || node->kind == EXPR_MAP)
        return datum_set_list(out, &state.results);
    if (node->kind == EXPR_EXISTS_ONE)
        return datum_set_flag(out, state.matches == 1);
    return datum_set_flag(out, state.is_decided == (node->kind == EXPR_EXISTS));
}
