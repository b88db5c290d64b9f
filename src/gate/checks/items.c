/* Walking the items of lists, for checks that look at many items from one node. */
#include "gate/checks/checks.h"

#include "model/misfit.h"

typedef struct {
    const selector *items;
    node_visitor visit;
    void *visitor;
    check_context *context;
    bool is_nested;
    bool has_list;
    outcome result;
} item_walk;

static bool visit_list(const value *list, const trail *where, void *state)
{
    static const selector_step each_item = {.kind = STEP_EACH_ITEM};
    item_walk *walk = state;
    walk->has_list = true;
    if (list->kind == VALUE_LIST)
        return selector_walk_from(&(selector){.steps = &each_item, .count = 1}, list, where,
                                  walk->visit, walk->visitor);
    if (list->kind == VALUE_NULL && walk->is_nested)
        return true;
    walk->result = check_no_list(walk->context, walk->items, list);
    return false;
}

static bool report_misfit(const misfit *found, void *state)
{
    check_context *context = state;
    errata_note(&context->errata, ERRATUM_SCOPE_TYPE);
    context->at = found->node;
    misfit_add_words(context->message, found);
    return false;
}

static outcome check_way(check_context *context, const selector *way, const value *node,
                         const trail *where)
{
    return misfits_find(way, node, where, report_misfit, context) ? OUTCOME_OK : OUTCOME_NOT_OK;
}

outcome check_walk_items(check_context *context, const selector *items, const value *node,
                         const trail *where, node_visitor visit, void *visitor)
{
    selector lists = *items;
    step_kind last = lists.count ? lists.steps[lists.count - 1].kind : STEP_MEMBER;
    if (last == STEP_EACH_MEMBER)
        return selector_walk_from(items, node, where, visit, visitor)
                   ? check_way(context, items, node, where)
                   : OUTCOME_ERROR;
    lists.count -= last == STEP_EACH_ITEM;
    item_walk walk = {items, visit, visitor, context, .result = OUTCOME_ERROR};
    for (size_t i = 0; i < lists.count; i++)
        walk.is_nested |= lists.steps[i].kind != STEP_MEMBER;
    if (!selector_walk_from(&lists, node, where, visit_list, &walk))
        return walk.result;
    if (!walk.is_nested)
        return walk.has_list ? OUTCOME_OK : check_missing(context, items);
    return check_way(context, &lists, node, where);
}
