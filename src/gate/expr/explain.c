/* Says why a condition was false: which part decided, and the values in it. Both are found by
 * evaluating again, so that a condition which holds costs nothing extra. */
#include "gate/expr/evaluate.h"

#include "base/stack.h"
#include "model/show.h"

/* An explanation that is being written. */
typedef struct {
    expr_run *run;
    listing values;    /* the "x is 3, y is 4" after the colon */
    const value *at;   /* the first value of the document that was shown */
    expr_spot suspect; /* the first field of `self` in the part that decided */
    span last_shown;   /* the source of the latest value, which is not repeated */
} explanation;

/* Whether a node is made of constants alone, so that showing its value would only repeat it. */
static bool is_written_out(const expr *node)
{
    bool is_made_of_parts = node->kind == EXPR_LIST || node->kind == EXPR_OBJECT ||
                            node->kind == EXPR_NEGATE || node->kind == EXPR_ONCE ||
                            node->kind == EXPR_CALL;
    for (size_t i = 0; is_made_of_parts && i < node->count; i++)
        is_made_of_parts = is_written_out(node->operands[i]);
    return is_made_of_parts || node->kind == EXPR_CONSTANT;
}

static void add_value(explanation *e, span name, const char *shown_name, const datum *found)
{
    if (found->is_in_document && !e->at)
        e->at = found->node;
    if (found->kind == DATUM_OBJECT || span_equals(name, e->last_shown))
        return;
    e->last_shown = name;
    if (e->values.count == 0)
        buffer_add(e->values.out, SPAN(": "));
    if (listing_next(&e->values)) {
        buffer_printf(e->values.out, "%s is ", shown_name);
        datum_add_shown(e->values.out, found);
    }
}

OWN_FRAME static bool show_value(explanation *e, const expr *node)
{
    datum found;
    if (is_written_out(node))
        return true;
    if (!evaluate(e->run, node, &found))
        return false;
    add_value(e, node->source, expr_show(node).text, &found);
    return true;
}

/* Adds the values that made `node` give `result`. */
static bool explain(explanation *e, const expr *node, bool result);

/* Explains &&, || or ?:. A true || and a false && were decided by one side, and the others by
 * both. */
static bool explain_logic(explanation *e, const expr *node, bool result)
{
    bool first;
    if (!evaluate_flag(e->run, node->operands[0], &first))
        return false;
    if (node->kind == EXPR_CHOICE)
        return explain(e, node->operands[0], first) &&
               explain(e, node->operands[first ? 1 : 2], result);
    if (result == (node->kind == EXPR_OR))
        return explain(e, node->operands[first == result ? 0 : 1], result);
    return explain(e, node->operands[0], result) && explain(e, node->operands[1], result);
}

OWN_FRAME static void show_item(explanation *e, const expr *loop, const datum *item, size_t index)
{
    if (item->kind != DATUM_OBJECT) {
        add_value(e, loop->name, text_show(loop->name).text, item);
    } else {
        buffer_add_string(e->values.out, e->values.count ? "" : ": ");
        if (listing_next(&e->values))
            buffer_printf(e->values.out, "%s is item %zu", text_show(loop->name).text, index);
    }
}

/* Shows the first item that broke `all`, or that met `exists`. */
static bool explain_loop(explanation *e, const expr *node, bool result)
{
    datum range;
    datum item;
    bool ok = evaluate(e->run, node->operands[0], &range);
    bool holds = !result;
    e->run->items[node->depth] = &item;
    for (size_t i = 0; ok && holds != result && i < range.count; i++) {
        ok = datum_item(e->run, &range, i, &item) &&
             evaluate_flag(e->run, node->operands[1], &holds);
        if (ok && holds == result) {
            show_item(e, node, &item, i);
            ok = explain(e, node->operands[1], result);
        }
    }
    e->run->items[node->depth] = NULL;
    return ok;
}

static bool explain(explanation *e, const expr *node, bool result)
{
    if (node->kind == EXPR_ONCE || node->kind == EXPR_NOT)
        return explain(e, node->operands[0], result != (node->kind == EXPR_NOT));
    if (node->kind == EXPR_AND || node->kind == EXPR_OR || node->kind == EXPR_CHOICE)
        return explain_logic(e, node, result);
    if (node->kind == (result ? EXPR_EXISTS : EXPR_ALL))
        return explain_loop(e, node, result);
    if (expr_is_loop(node))
        return !node->join.wanted || show_value(e, node->join.wanted) || !e->run->cannot_go_on;
    if (node->kind != EXPR_CALL && node->kind < EXPR_EQUAL)
        return show_value(e, node);
    if (!e->suspect.node)
        e->suspect = expr_first_field(e->run, node);
    for (size_t i = 0; i < node->count; i++)
        if (!show_value(e, node->operands[i]))
            return false;
    return true;
}

/* Narrows `*node`, if it is several demands joined by &&, to the one that failed. */
static bool find_failed_part(expr_run *run, const expr **node)
{
    while ((*node)->kind == EXPR_AND || (*node)->kind == EXPR_ONCE) {
        bool first = false;
        if ((*node)->kind == EXPR_AND && !evaluate_flag(run, (*node)->operands[0], &first))
            return false;
        *node = (*node)->operands[first];
    }
    return true;
}

bool expr_explain(const expr *condition, expr_run *run, buffer *out, expr_spot *suspect)
{
    if (!find_failed_part(run, &condition))
        return false;
    expr_add_source(out, condition);
    buffer_add(out, SPAN(" is false"));
    explanation e = {.run = run, .values = {.out = out, .separator = ", "}};
    if (condition->kind != EXPR_HAS && !explain(&e, condition, false))
        return false;
    listing_finish(&e.values);
    run->at = e.at;
    *suspect = e.suspect.node ? e.suspect : expr_first_field(run, condition);
    return true;
}
