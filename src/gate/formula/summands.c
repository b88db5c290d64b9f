#include "gate/formula/summands.h"

#include "base/pieces.h"

static bool is_call_of(const formula_node *node, const char *name)
{
    return node->kind == NODE_CALL && node->first &&
           span_equals_ignoring_case(node->name, span_of(name));
}

static bool is_summing_subtotal(const formula_node *node)
{
    return is_call_of(node, "SUBTOTAL") && node->first->value.kind == OPERAND_NUMBER &&
           (node->first->value.number == 9 || node->first->value.number == 109);
}

static bool only_adds(const formula_node *node)
{
    for (const formula_node *each = node->first; node->kind == NODE_CHAIN && each;
         each = each->next)
        if (each != node->first && each->joined_by != OPERATOR_ADD)
            return false;
    return node->kind == NODE_CHAIN || node->kind == NODE_BRACKETS;
}

/* Gathers the ranges that are added under a node. `is_added` says that the node's own value is. */
static void gather(const formula_node *node, bool is_added, summands *found)
{
    const formula_node *children = node->first;
    if (node->value.kind == OPERAND_AREA && is_added && found->count < MOST_SUMMANDS) {
        found->each[found->count++] = *node->value.area;
        return;
    }
    if (is_summing_subtotal(node)) {
        found->passes_over_subtotals = true;
        found->passes_over_hidden = children->value.number > 100;
        children = children->next;
    }
    bool is_sum = is_call_of(node, "SUM") || is_summing_subtotal(node);
    found->is_pure &= is_sum || only_adds(node);
    for (const formula_node *each = children; each; each = each->next)
        gather(each, is_sum || (is_added && only_adds(node)), found);
}

void summands_find(const formula_node *root, summands *found)
{
    found->count = 0;
    found->passes_over_subtotals = found->passes_over_hidden = false;
    found->is_pure = root && root->kind != NODE_VALUE;
    if (found->is_pure)
        gather(is_call_of(root, "ROUND") ? root->first : root, true, found);
    const area *first = &found->each[0];
    if (found->count == 1 && first->top == first->bottom && first->left == first->right)
        found->is_pure &= root && root->kind == NODE_CALL && !is_call_of(root, "ROUND");
    found->is_pure &= found->count > 0;
}

bool summands_hold(const summands *terms, uint32_t sheet, uint32_t row, uint32_t column)
{
    for (const area *each = terms->each; each < terms->each + terms->count; each++)
        if (each->sheet == sheet && row >= each->top && row <= each->bottom &&
            column >= each->left && column <= each->right)
            return true;
    return false;
}

bool summands_may_be_in(span text)
{
    for (size_t i = 0; i + 1 < text.length; i++)
        if (text.bytes[i] == '+' ||
            (ascii_lower(text.bytes[i]) == 's' && ascii_lower(text.bytes[i + 1]) == 'u'))
            return true;
    return false;
}
