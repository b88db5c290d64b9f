/* The check `none`: each entry of a list that an expression works out is a finding of its own. */
#include "gate/checks/checks.h"

#include "gate/expr/expr.h"
#include "model/id.h"
#include "model/show.h"

enum { OF, AT };

static const param_spec specs[] = {
    [OF] = {"of", PARAM_EXPRESSION, .required = true},
    [AT] = {"at", PARAM_FIELD, .required = false},
    {0},
};

typedef struct {
    check_context *context;
    const value *node;
    const trail *where;
    const value *items; /* at which findings point; may be NULL */
    span items_key;
    id_index by_id;
} entries;

static bool prepare(param *params, check_setup *setup)
{
    setup->culprit = params[AT].given;
    return !params[AT].given || !strpbrk(params[AT].field.name, ".[") ||
           fault_set(setup->error, "at takes the name of a list in the node, as in \"tasks\"");
}

static void describe(const param *params, buffer *out)
{
    buffer_add_string(out, "there is none of ");
    expr_add_source(out, params[OF].expression);
}

static bool index_items(entries *all)
{
    check_context *context = all->context;
    size_t count = all->items ? value_length(all->items) : 0;
    all->by_id.work = &context->work;
    if (!hash_map_init(&all->by_id.by_text, &context->scratch, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const value *id = value_get(value_item(all->items, i), SPAN("id"));
        const void **slot = value_is_id(id) ? id_index_slot(&all->by_id, id) : NULL;
        if (slot)
            *slot = value_item(all->items, i);
        else if (value_is_id(id))
            return false;
    }
    return true;
}

/* Whether the entry is an item of one of the node's own lists, and so has a place in the
 * document. */
static bool stands_in_node(const value *node, const value *entry)
{
    for (size_t i = 0; node->kind == VALUE_OBJECT && i < value_length(node); i++) {
        const value *list = value_member_at(node, i);
        if (list->kind == VALUE_LIST &&
            (uintptr_t)entry - (uintptr_t)list->children < value_length(list) * sizeof *entry)
            return true;
    }
    return false;
}

/* Sends the finding for one entry. The rule's message and a waiver see the entry as `self`. */
static void report_entry(const entries *all, const value *entry)
{
    check_context *context = all->context;
    const value *item = id_index_get(&all->by_id, value_get(entry, SPAN("id")));
    const value *words = value_get(entry, SPAN("message"));
    trail to_list = {all->where, all->items_key, .holder = all->node};
    trail to_item = {&to_list, .index = item ? (size_t)(item - value_item(all->items, 0)) : 0,
                     .holder = all->items};
    if (value_is(words, VALUE_TEXT))
        text_add_escaped(context->message, value_span(words));
    else
        buffer_printf(context->message, "there should be none, but there is %s",
                      value_describe(entry).text);
    context->node = entry;
    context->at = item ? item : stands_in_node(all->node, entry) ? entry : all->node;
    context->report(context, item ? &to_item : all->where, OUTCOME_NOT_OK);
    context->node = context->at = all->node;
}

static outcome run(const value *node, const param *params, check_context *context)
{
    entries all = {context, node, .where = context->where};
    if (params[AT].given) {
        all.items = selector_get(&params[AT].field, node);
        all.items = value_is(all.items, VALUE_LIST) ? all.items : NULL;
        all.items_key = span_of(params[AT].field.name);
    }
    const value **found = NULL;
    size_t count = 0;
    if (!expr_entries(params[OF].expression, node, context->where, context->expressions,
                      &context->scratch, &found, &count))
        return check_expression_error(context, specs[OF].name);
    if (count && !index_items(&all))
        context->work.failed = true;
    else
        for (size_t i = 0; i < count; i++)
            report_entry(&all, found[i]);
    context->is_reported = count > 0;
    return count ? OUTCOME_NOT_OK : OUTCOME_OK;
}

const check_spec none_check = {
    .name = "none",
    .summary = "the list that an expression gives is empty; each entry is a finding",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
