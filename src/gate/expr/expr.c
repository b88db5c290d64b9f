/* The ways in to evaluation. Each moves the run to a node, and evaluates one expression there. */
#include "gate/expr/expr.h"

#include "gate/expr/evaluate.h"
#include "model/show.h"

outcome expr_test(const expr *condition, const value *self, const trail *where, expr_run *run)
{
    bool holds;
    run_move_to(run, self, where);
    if (!evaluate_flag(run, condition, &holds))
        return OUTCOME_ERROR;
    return holds ? OUTCOME_OK : OUTCOME_NOT_OK;
}

bool expr_is_false_everywhere(const expr *condition, const value *root, expr_run *run)
{
    if (!condition->uses)
        return expr_test(condition, root, NULL, run) == OUTCOME_NOT_OK;
    return (condition->kind == EXPR_AND || condition->kind == EXPR_ONCE) &&
           expr_is_false_everywhere(condition->operands[0], root, run);
}

bool expr_number(const expr *compiled, const value *self, const trail *where, expr_run *run,
                 decimal *number)
{
    datum result;
    run_move_to(run, self, where);
    if (!evaluate_as(run, compiled, DATUM_NUMBER, &result))
        return false;
    *number = result.number;
    return true;
}

bool expr_add_listing(const expr *compiled, const value *self, const trail *where, expr_run *run,
                      const char *lead, buffer *out)
{
    datum list = {0};
    run_move_to(run, self, where);
    if (!evaluate_as(run, compiled, DATUM_LIST, &list))
        return false;
    buffer_add_string(out, list.count ? lead : "");
    listing names = {.out = out, .separator = ", "};
    for (size_t i = 0; i < list.count && listing_next(&names); i++) {
        datum item;
        if (!datum_item(run, &list, i, &item))
            return false;
        buffer_add_string(out, datum_show_bare(&item).text);
    }
    names.count = list.count;
    listing_finish(&names);
    return true;
}

bool expr_entries(const expr *compiled, const value *self, const trail *where, expr_run *run,
                  arena *pool, const value ***entries, size_t *count)
{
    datum list = {0};
    run_move_to(run, self, where);
    if (!evaluate_as(run, compiled, DATUM_LIST, &list))
        return false;
    *entries = (const value **)arena_zeroed(pool, list.count + 1, sizeof **entries);
    if (!*entries)
        return run_out_of_memory(run);
    bool are_in_document = true;
    for (*count = 0; *count < list.count; ++*count) {
        datum item;
        if (!datum_item(run, &list, *count, &item))
            return false;
        if (!item.node)
            return run_fail(run, NULL,
                            "an entry is %s, which the expression made; pick entries with filter()",
                            datum_describe(&item).text);
        (*entries)[*count] = item.node;
        are_in_document &= item.is_in_document;
    }
    run->at = are_in_document ? (*entries)[0] : NULL;
    return true;
}

bool expr_add_value(const expr *compiled, const value *self, const trail *where, expr_run *run,
                    buffer *out)
{
    datum result = {0};
    run_move_to(run, self, where);
    if (!evaluate(run, compiled, &result))
        return false;
    if (datum_is_container(&result))
        return wrong_kind(run, compiled, &result, "a single value");
    if (result.kind == DATUM_NUMBER)
        result.number = decimal_trimmed(result.number);
    if (result.kind != DATUM_TEXT)
        buffer_add_string(out, datum_show(&result).text);
    else if (run_spend(run, result.text.length))
        buffer_add(out, result.text);
    return !run->cannot_go_on;
}
