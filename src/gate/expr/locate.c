/* Finds the value of the document that an expression is about, or the object that lacks it. */
#include "gate/expr/evaluate.h"

static bool locate_value(expr_run *run, const expr *node, expr_spot *spot)
{
    datum found;
    if (!evaluate(run, node, &found))
        return false;
    spot->node = found.is_in_document ? found.node : NULL;
    return true;
}

static bool locate_member(expr_run *run, const expr *holder, span key, expr_spot *spot)
{
    if (!locate_value(run, holder, spot))
        return false;
    const value *member = value_get(spot->node, key);
    if (member)
        spot->node = member;
    else if (value_is(spot->node, VALUE_OBJECT))
        spot->absent = key;
    return true;
}

static bool locate(expr_run *run, const expr *node, expr_spot *spot)
{
    bool is_first;
    datum key;
    switch (node->kind) {
    case EXPR_ONCE:
        return locate(run, node->operands[0], spot);
    case EXPR_CHOICE:
        return evaluate_flag(run, node->operands[0], &is_first) &&
               locate(run, node->operands[is_first ? 1 : 2], spot);
    case EXPR_MEMBER:
        return locate_member(run, node->operands[0], node->name, spot);
    case EXPR_INDEX:
        return evaluate(run, node->operands[1], &key) &&
               (key.kind == DATUM_TEXT ? locate_member(run, node->operands[0], key.text, spot)
                                       : locate_value(run, node, spot));
    default:
        return locate_value(run, node, spot);
    }
}

bool expr_locate(const expr *compiled, const value *self, const trail *where, expr_run *run,
                 expr_spot *spot)
{
    *spot = (expr_spot){0};
    run_move_to(run, self, where);
    if (locate(run, compiled, spot))
        return true;
    *spot = (expr_spot){0};
    return run->error.kind != FAULT_OUT_OF_MEMORY;
}

/* The member that `self[key]` reads, where `key` is the variable of a loop that is under way. */
static const value *member_by_item(const expr_run *run, const expr *node)
{
    if (node->kind != EXPR_INDEX || node->operands[0]->kind != EXPR_SELF ||
        node->operands[1]->kind != EXPR_ITEM)
        return NULL;
    const datum *key = run->items[node->operands[1]->depth];
    return key && key->kind == DATUM_TEXT ? value_get(run->self, key->text) : NULL;
}

expr_spot expr_first_field(const expr_run *run, const expr *node)
{
    bool is_named = expr_reads_member(node) && node->operands[0]->kind == EXPR_SELF;
    const value *member = is_named ? value_get(run->self, node->name) : member_by_item(run, node);
    if (member)
        return (expr_spot){.node = value_is_container(member) ? NULL : member};
    if (is_named)
        return (expr_spot){run->self, node->name};
    expr_spot found = {0};
    size_t count = expr_is_loop(node) ? 1 : node->count;
    for (size_t i = 0; !found.node && i < count; i++)
        found = expr_first_field(run, node->operands[i]);
    return found;
}
