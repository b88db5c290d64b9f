/* The check `acyclic`: the dependencies among the items of a list form no cycle. */
#include "gate/checks/checks.h"

#include "model/graph.h"
#include "model/misfit.h"
#include "model/show.h"

enum { ITEMS, ID_FIELD, DEPS_FIELD, CHILDREN };

static const param_spec specs[] = {
    [ITEMS] = {"items", PARAM_FIELD, .required = true},
    [ID_FIELD] = {"id_field", PARAM_FIELD, .fallback = "\"id\""},
    [DEPS_FIELD] = {"deps_field", PARAM_FIELD, .fallback = "\"depends_on\""},
    [CHILDREN] = {"children", PARAM_FIELD, .required = false},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s forms no cycle in %s", params[DEPS_FIELD].field.name,
                  params[ITEMS].field.name);
    if (params[CHILDREN].given)
        buffer_printf(out, " and their %s", params[CHILDREN].field.name);
}

/* Checks the types of an item's id and links. A link that cannot be followed could hide a cycle, so
 * it is an error and is never skipped. */
static outcome check_shape(const graph_item *item, const param *params, check_context *context)
{
    const char *deps_name = params[DEPS_FIELD].field.name;
    if (item->id && value_is_container(item->id))
        return check_error(context, item->id, "%s is %s; an id must be text or a number",
                           params[ID_FIELD].field.name, value_kind_name(item->id));
    if (!item->dependencies)
        return OUTCOME_OK;
    if (item->dependencies->kind != VALUE_LIST)
        return check_error(context, item->dependencies, "%s is %s, not a list; put the ids in [ ]",
                           deps_name, value_describe(item->dependencies).text);
    for (size_t i = 0; i < value_length(item->dependencies); i++) {
        const value *link = value_item(item->dependencies, i);
        if (value_is_container(link) && !value_is_id(link_id(link)))
            return check_error(context, link, "%s holds %s; an id must be text or a number",
                               deps_name, value_kind_name(link));
    }
    return OUTCOME_OK;
}

static graph_item read_item(const value *item, const param *params)
{
    const value *dependencies = selector_get(&params[DEPS_FIELD].field, item);
    return (graph_item){
        .id = selector_get(&params[ID_FIELD].field, item),
        .dependencies = value_is_absent_or_null(dependencies) ? NULL : dependencies,
    };
}

static outcome report_cycle(const graph_cycle *cycle, check_context *context)
{
    check_not_ok(context, cycle->suspect, "dependency cycle: ");
    for (size_t i = 0; i < cycle->length && i < LIMIT_SHOWN_OFFENDERS; i++)
        buffer_printf(context->message, "%s -> ", value_show_bare(cycle->ids[i]).text);
    if (cycle->length > LIMIT_SHOWN_OFFENDERS)
        buffer_printf(context->message, "(%zu more) -> ", cycle->length - LIMIT_SHOWN_OFFENDERS);
    buffer_add_string(context->message, value_show_bare(cycle->ids[0]).text);
    return check_not_ok(context, NULL, "%s",
                        wording_advice(context->plain, "; remove one of these links"));
}

typedef struct {
    graph_item *each;
    size_t count;
    const value *unfollowed; /* the first item that may have links, but has no place in the graph */
} item_list;

static const value *children_of(const value *item, const param *params)
{
    const value *children =
        params[CHILDREN].given ? selector_get(&params[CHILDREN].field, item) : NULL;
    return value_is_absent_or_null(children) ? NULL : children;
}

static bool hides_links(const value *written, const graph_item *item, const param *params)
{
    if (!item->dependencies && misfit_before_field(&params[DEPS_FIELD].field, written))
        return true;
    return value_is_empty(item->id) &&
           !(value_is_empty(item->dependencies) && value_is_empty(children_of(written, params)));
}

/* Reports an item that has links but no place in the graph. Other items may name it by an id that
 * stands under another key, and so close a cycle. */
static outcome report_unfollowed(const value *item, const param *params, check_context *context)
{
    const value *blocker = misfit_before_field(&params[DEPS_FIELD].field, item);
    errata_note(&context->errata, ERRATUM_UNNAMED_ITEM);
    if (blocker) {
        check_no_object(context, &params[DEPS_FIELD].field, blocker);
        return check_not_ok(context, blocker, ", so a cycle could hide there");
    }
    size_t held = value_is_empty(read_item(item, params).dependencies) ? CHILDREN : DEPS_FIELD;
    return check_not_ok(context, item, "an item has %s but no %s, so a cycle could hide there",
                        params[held].field.name, params[ID_FIELD].field.name);
}

static outcome read_items(const value *list, const char *name, const param *params,
                          check_context *context, item_list *items)
{
    for (size_t i = 0; i < value_length(list); i++) {
        const value *written = value_item_in_turn(list, i);
        graph_item *item = &items->each[items->count];
        *item = read_item(written, params);
        if (check_shape(item, params, context) != OUTCOME_OK)
            return check_error(context, NULL, " (in %s[%zu])", name, i);
        items->count += value_is_id(item->id);
        if (!items->unfollowed && hides_links(written, item, params))
            items->unfollowed = written;
    }
    return OUTCOME_OK;
}

static size_t count_with_children(const value *list, const param *params)
{
    size_t count = value_length(list);
    for (size_t i = 0; params[CHILDREN].given && i < value_length(list); i++) {
        const value *children = children_of(value_item(list, i), params);
        count += value_is(children, VALUE_LIST) ? value_length(children) : 0;
    }
    return count;
}

static outcome read_children(const value *parent, const param *params, check_context *context,
                             item_list *items)
{
    const char *name = params[CHILDREN].field.name;
    const value *children = children_of(parent, params);
    const value *parent_id = selector_get(&params[ID_FIELD].field, parent);
    if (!children || !value_is_id(parent_id))
        return OUTCOME_OK;
    if (children->kind != VALUE_LIST)
        return check_error(context, children, "%s is %s, not a list", name,
                           value_describe(children).text);
    if (value_length(parent_id) > LIMIT_PARENT_ID_BYTES)
        return check_error(context, parent_id,
                           "the id of an item with %s is longer than the limit of %d bytes", name,
                           LIMIT_PARENT_ID_BYTES);
    size_t first = items->count;
    outcome read = read_items(children, name, params, context, items);
    if (read == OUTCOME_OK &&
        !graph_qualify_children(parent_id, items->each + first, items->count - first,
                                &context->scratch, &context->work))
        return check_out_of_memory(context);
    return read;
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const value *list = selector_get(&params[ITEMS].field, node);
    if (!value_is(list, VALUE_LIST))
        return check_no_list(context, &params[ITEMS].field, list);
    item_list items = {.each = arena_alloc(&context->scratch,
                                           count_with_children(list, params) * sizeof(graph_item))};
    if (!items.each)
        return check_out_of_memory(context);
    outcome read = read_items(list, params[ITEMS].field.name, params, context, &items);
    for (size_t i = 0; read == OUTCOME_OK && params[CHILDREN].given && i < value_length(list); i++)
        read = read_children(value_item(list, i), params, context, &items);
    if (read != OUTCOME_OK)
        return read;
    graph_cycle cycle;
    if (!graph_find_cycle(items.each, items.count, &context->scratch, &context->work, &cycle))
        return check_out_of_memory(context);
    if (cycle.length)
        return report_cycle(&cycle, context);
    return items.unfollowed ? report_unfollowed(items.unfollowed, params, context) : OUTCOME_OK;
}

const check_spec acyclic_check = {
    .name = "acyclic",
    .summary = "the dependencies among a list's items form no cycle",
    .params = specs,
    .describe = describe,
    .run = run,
};
