/* The functions of lists, and size() and kind(). */
#include "gate/expr/evaluate.h"

static bool call_size(expr_run *run, const expr *node, const datum *given, datum *out)
{
    if (datum_is_container(given))
        return datum_set_number(out, decimal_of((int64_t)given->count));
    if (given->kind != DATUM_TEXT)
        return wrong_kind(run, node->operands[0], given, "text, a list or an object");
    return run_scan(run, given->text.length) &&
           datum_set_number(out, decimal_of((int64_t)text_character_count(given->text)));
}

static bool wrong_item(expr_run *run, const expr *node, const datum *item, const char *expected)
{
    return run_fail(run, item, "%s holds %s, not %s", expr_show(node->operands[0]).text,
                    datum_describe(item).text, expected);
}

static bool call_sum(expr_run *run, const expr *node, const datum *given, datum *out)
{
    datum_set_number(out, decimal_of(0));
    for (size_t i = 0; i < given->count; i++) {
        datum item;
        if (!datum_item(run, given, i, &item))
            return false;
        if (item.kind != DATUM_NUMBER)
            return wrong_item(run, node, &item, "a number");
        if (!add_numbers(run, node, out->number, item.number, out))
            return false;
    }
    return true;
}

/* Gives the greatest item if `sign` is positive, and otherwise the least. */
static bool find_extreme(expr_run *run, const expr *node, const datum *list, int sign, datum *out)
{
    if (list->count == 0)
        return run_fail(run, list, "%s has no value, since the list is empty",
                        expr_show(node).text);
    if (!datum_item(run, list, 0, out))
        return false;
    /* The first is compared with itself, which refuses a kind that has no order. */
    for (size_t i = 0; i < list->count; i++) {
        datum item;
        int order;
        if (!datum_item(run, list, i, &item) || !compare_order(run, node, &item, out, &order))
            return false;
        if (sign > 0 ? order > 0 : order < 0)
            *out = item;
    }
    return true;
}

static bool call_min(expr_run *run, const expr *node, const datum *given, datum *out)
{
    return find_extreme(run, node, given, -1, out);
}

static bool call_max(expr_run *run, const expr *node, const datum *given, datum *out)
{
    return find_extreme(run, node, given, 1, out);
}

static bool call_flatten(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    datum_list flat = {0};
    for (size_t i = 0; i < given->count; i++) {
        datum item;
        if (!datum_item(run, given, i, &item) ||
            !(item.kind == DATUM_LIST ? datum_list_add_all : datum_list_add)(run, &flat, &item))
            return false;
    }
    return datum_set_list(out, &flat);
}

static bool keep_if_new(expr_run *run, hash_map *seen, const datum *item, datum_list *kept)
{
    datum_key_room room;
    span key = datum_key(item, &room);
    if (!run_spend(run, key.length))
        return false;
    const void **slot = hash_map_slot(seen, key);
    if (!slot)
        return run_out_of_memory(run);
    bool is_new = !*slot;
    *slot = seen;
    return !is_new || datum_list_add(run, kept, item);
}

static bool call_distinct(expr_run *run, const expr *node, const datum *given, datum *out)
{
    datum_list kept = {0};
    hash_map seen;
    if (!datum_list_reserve(run, &kept, given->count))
        return false;
    if (!hash_map_init(&seen, run_pool(run), given->count))
        return run_out_of_memory(run);
    for (size_t i = 0; i < given->count; i++) {
        datum item;
        if (!datum_item(run, given, i, &item))
            return false;
        if (item.kind != DATUM_TEXT && item.kind != DATUM_NUMBER)
            return wrong_item(run, node, &item, "text or a number");
        if (kept.count && item.kind != kept.items[0].kind)
            return wrong_item(run, node, &item, datum_kind_name(kept.items[0].kind));
        if (!keep_if_new(run, &seen, &item, &kept))
            return false;
    }
    return datum_set_list(out, &kept);
}

static bool call_kind(expr_run *run, const expr *node, const datum *given, datum *out)
{
    static const char *const names[] = {
        [DATUM_NULL] = "null", [DATUM_FLAG] = "boolean",  [DATUM_NUMBER] = "number",
        [DATUM_TEXT] = "text", [DATUM_DATE] = "date",     [DATUM_DURATION] = "duration",
        [DATUM_LIST] = "list", [DATUM_OBJECT] = "object",
    };
    (void)run;
    (void)node;
    return datum_set_text(out, span_of(names[given->kind]));
}

const expr_function list_functions[] = {
    {"size", "size(list)", 1, {ANY_KIND}, .call = call_size},
    {"sum", "sum(list)", 1, {DATUM_LIST}, .call = call_sum},
    {"min", "min([a, b])", 1, {DATUM_LIST}, .call = call_min},
    {"max", "max([a, b])", 1, {DATUM_LIST}, .call = call_max},
    {"flatten", "list.flatten()", 1, {DATUM_LIST}, .call = call_flatten},
    {"distinct", "list.distinct()", 1, {DATUM_LIST}, .call = call_distinct},
    {"kind", "kind(x)", 1, {ANY_KIND}, .call = call_kind},
    {0},
};
