/* Evaluates == != < <= > >= and `in`. Comparing values of different kinds is an error, or else
 * `self.amount != 0` would pass for the text "0". Anything may be compared with null. */
#include "gate/expr/evaluate.h"

#include "base/stack.h"
#include "gate/expr/lookup.h"

static bool is_date_and_text(const datum *a, const datum *b)
{
    return (a->kind == DATUM_DATE && b->kind == DATUM_TEXT) ||
           (a->kind == DATUM_TEXT && b->kind == DATUM_DATE);
}

OWN_FRAME static bool cannot_compare(expr_run *run, const expr *node, const datum *a,
                                     const datum *b)
{
    return run_fail(run, a->is_in_document ? a : b, "%s: cannot compare %s with %s",
                    expr_show(node).text, datum_describe(a).text, datum_describe(b).text);
}

static int order_of(nanosecond_count a, nanosecond_count b)
{
    return (a > b) - (a < b);
}

/* Documents hold dates as text, so text that meets a date is read as one. */
static bool compare_dates(expr_run *run, const expr *node, const datum *a, const datum *b,
                          int *order)
{
    instant first;
    instant second;
    if (!datum_to_date(run, a, &first) || !datum_to_date(run, b, &second) ||
        !datum_check_zones(run, first.when, second.when))
        return blame_source(run, node);
    *order = order_of(instant_since(first, second), 0);
    return true;
}

/* Orders texts by code point, which for UTF-8 is the order of their bytes. */
static bool compare_texts(expr_run *run, span a, span b, int *order)
{
    size_t shared = a.length < b.length ? a.length : b.length;
    *order = memcmp(a.bytes, b.bytes, shared);
    *order = *order ? *order : order_of((int64_t)a.length, (int64_t)b.length);
    return run_scan(run, shared);
}

bool compare_order(expr_run *run, const expr *node, const datum *a, const datum *b, int *order)
{
    *order = 0;
    if (is_date_and_text(a, b))
        return compare_dates(run, node, a, b, order);
    switch (a->kind == b->kind ? a->kind : DATUM_NULL) {
    case DATUM_NUMBER:
        *order = decimal_compare(a->number, b->number);
        return true;
    case DATUM_TEXT:
        return compare_texts(run, a->text, b->text, order);
    case DATUM_DATE:
        return compare_dates(run, node, a, b, order);
    case DATUM_DURATION:
        *order = order_of(a->duration, b->duration);
        return true;
    default:
        return cannot_compare(run, node, a, b);
    }
}

static bool can_be_equal(const datum *a, const datum *b)
{
    return a->kind == b->kind || a->kind == DATUM_NULL || b->kind == DATUM_NULL ||
           is_date_and_text(a, b);
}

static bool compare_equal(expr_run *run, const expr *node, const datum *a, const datum *b,
                          bool *same)
{
    if (!is_date_and_text(a, b))
        return datum_equals(run, a, b, same);
    int order = 0;
    bool ok = compare_dates(run, node, a, b, &order);
    *same = order == 0;
    return ok;
}

bool evaluate_comparison(expr_run *run, const expr *node, datum *out)
{
    datum a;
    datum b;
    if (!evaluate(run, node->operands[0], &a) || !evaluate(run, node->operands[1], &b))
        return false;
    if (node->kind == EXPR_EQUAL || node->kind == EXPR_UNEQUAL) {
        bool same;
        if (!can_be_equal(&a, &b))
            return cannot_compare(run, node, &a, &b);
        return compare_equal(run, node, &a, &b, &same) &&
               datum_set_flag(out, same == (node->kind == EXPR_EQUAL));
    }
    int order;
    if (!compare_order(run, node, &a, &b, &order))
        return false;
    if (order == 0)
        return datum_set_flag(out, node->kind == EXPR_AT_MOST || node->kind == EXPR_AT_LEAST);
    bool wants_below = node->kind == EXPR_BELOW || node->kind == EXPR_AT_MOST;
    return datum_set_flag(out, (order < 0) == wants_below);
}

/* Evaluates `in` by trying each item. A list may mix kinds, and is an error only if it holds other
 * kinds and not the one wanted. */
static bool scan(expr_run *run, const expr *node, const datum *wanted, const datum *list,
                 datum *out)
{
    datum other = {.kind = DATUM_NULL};
    bool has_its_kind = false;
    bool same = false;
    for (size_t i = 0; i < list->count && !same; i++) {
        datum item;
        if (!datum_item(run, list, i, &item))
            return false;
        if (!can_be_equal(wanted, &item))
            other = item;
        else if (!compare_equal(run, node, wanted, &item, &same))
            return false;
        else
            has_its_kind |= item.kind != DATUM_NULL;
    }
    if (!has_its_kind && other.kind != DATUM_NULL)
        return cannot_compare(run, node, wanted, &other);
    return datum_set_flag(out, same);
}

bool evaluate_membership(expr_run *run, const expr *node, datum *out)
{
    datum wanted;
    datum holder;
    bool is_found;
    if (!evaluate(run, node->operands[0], &wanted) || !evaluate(run, node->operands[1], &holder))
        return false;
    if (holder.kind == DATUM_OBJECT && holder.node && wanted.kind != DATUM_TEXT)
        return wrong_kind(run, node->operands[0], &wanted, "text, as keys are; use string()");
    if (holder.kind == DATUM_OBJECT)
        return datum_find(run, &holder, &wanted, &is_found, NULL) && datum_set_flag(out, is_found);
    if (holder.kind != DATUM_LIST)
        return wrong_kind(run, node->operands[1], &holder, "a list or an object");
    const lookup *index;
    if (!lookup_for(run, node, &holder, &index))
        return false;
    if (!lookup_can_answer(index, &wanted))
        return scan(run, node, &wanted, &holder, out);
    size_t first;
    return lookup_first(run, index, &wanted, &first) && datum_set_flag(out, first != LOOKUP_END);
}
