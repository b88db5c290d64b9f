/* The check `references`: each id in a field names an item of another list. */
#include "gate/checks/checks.h"

#include "model/id.h"
#include "model/misfit.h"
#include "model/show.h"

enum { FIELD, TARGET, TARGET_FIELD, WITHIN, CHILDREN };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [TARGET] = {"target", PARAM_ITEMS, .required = true},
    [TARGET_FIELD] = {"target_field", PARAM_FIELD, .fallback = "\"id\""},
    [WITHIN] = {"within", PARAM_SCOPE, .required = false},
    [CHILDREN] = {"children", PARAM_FIELD, .required = false},
    {0},
};

/* The ids of the targets, kept from node to node. */
typedef struct {
    const value *branch; /* from which `target` was followed */
    id_index ids;
    const param *params;
    check_context *context;
    outcome result;
    span complaint; /* unless the result is ok */
    const value *culprit;
} target_index;

static bool is_same_step(selector_step a, selector_step b)
{
    return a.kind == b.kind && span_equals(a.key, b.key);
}

static bool prepare(param *params, check_setup *setup)
{
    const selector *within = &params[WITHIN].field;
    for (size_t i = 0; i < within->count; i++)
        if (i == setup->scope->count || !is_same_step(within->steps[i], setup->scope->steps[i]))
            return fault_set(setup->error, "within must be the beginning of the rule's scope");
    return true;
}

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s names only items of %s", params[FIELD].field.name,
                  params[TARGET].field.name);
    if (params[CHILDREN].given)
        buffer_printf(out, " and their %s", params[CHILDREN].field.name);
    if (params[TARGET_FIELD].field.count)
        buffer_printf(out, ", by %s", params[TARGET_FIELD].field.name);
    if (params[WITHIN].field.count)
        buffer_printf(out, ", within %s", params[WITHIN].field.name);
}

/* Writes the full id of a child, `parent.child`, into `out`. */
static span qualify(const value *parent_id, const value *id, buffer *out, buffer *work)
{
    buffer_clear(out);
    buffer_add(out, id_text(parent_id, work));
    buffer_add_byte(out, '.');
    buffer_add(out, id_text(id, work));
    work->failed |= out->failed;
    return buffer_span(out);
}

static bool add_id(target_index *index, span id)
{
    const void **slot = hash_map_slot(&index->ids.by_text, id);
    if (slot)
        *slot = index;
    else
        check_out_of_memory(index->context);
    return slot != NULL;
}

static bool add_children(target_index *index, const value *parent_id, const value *children)
{
    if (value_length(parent_id) > LIMIT_PARENT_ID_BYTES) {
        check_error(index->context, parent_id,
                    "the id of an item with %s is longer than the limit of %d bytes",
                    index->params[CHILDREN].field.name, LIMIT_PARENT_ID_BYTES);
        return false;
    }
    buffer joined = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < value_length(children); i++) {
        const value *id = selector_get(&index->params[TARGET_FIELD].field, value_item(children, i));
        ok = !value_is_id(id) || add_id(index, qualify(parent_id, id, &joined, index->ids.work));
    }
    buffer_free(&joined);
    return ok;
}

static const value *children_of(const value *item, const param *params)
{
    const value *found =
        params[CHILDREN].given ? selector_get(&params[CHILDREN].field, item) : NULL;
    return value_is(found, VALUE_LIST) ? found : NULL;
}

/* Indexes the ids of one target and its children. A target without an id is skipped, which can only
 * make the check stricter. */
static bool add_target(const value *item, const trail *where, void *state)
{
    (void)where;
    target_index *index = state;
    const value *id = selector_get(&index->params[TARGET_FIELD].field, item);
    const value *children = children_of(item, index->params);
    return !value_is_id(id) || (add_id(index, id_text(id, index->ids.work)) &&
                                (!children || add_children(index, id, children)));
}

/* The node that the first `depth` steps of the way lead to. */
static const value *find_branch(const value *node, const trail *where, size_t depth)
{
    for (size_t length = trail_depth(where); length > depth; length--, where = where->parent)
        node = where->holder;
    return node;
}

static target_index *build_index(const value *branch, const param *params, check_context *context)
{
    arena_reset(&context->kept);
    const value *list = params[TARGET].field.count == 1 && params[TARGET].field.steps->key.bytes
                            ? selector_get(&params[TARGET].field, branch)
                            : NULL;
    target_index *index = arena_zeroed(&context->kept, 1, sizeof *index);
    if (!index || !hash_map_init(&index->ids.by_text, &context->kept,
                                 value_is(list, VALUE_LIST) ? value_length(list) : 0))
        return NULL;
    index->branch = branch;
    index->ids.work = &context->work;
    index->params = params;
    index->context = context;
    const value *node = context->at;
    index->result =
        check_walk_items(context, &params[TARGET].field, branch, NULL, add_target, index);
    index->culprit = context->at == node ? NULL : context->at;
    span complaint = buffer_span(context->message);
    index->complaint = (span){arena_string(&context->kept, complaint), complaint.length};
    buffer_clear(context->message);
    return index->complaint.bytes && !context->give_up ? index : NULL;
}

/* If the node is one of an item's children, that item's id. */
static const value *find_parent_id(const param *params, const trail *where)
{
    const value *parent = trail_parent(where);
    if (!parent || !where || children_of(parent, params) != where->holder)
        return NULL;
    const value *id = selector_get(&params[TARGET_FIELD].field, parent);
    return value_is_id(id) && value_length(id) <= LIMIT_PARENT_ID_BYTES ? id : NULL;
}

static bool is_known(const target_index *index, const value *id)
{
    if (id_index_get(&index->ids, id))
        return true;
    const value *parent_id = find_parent_id(index->params, index->context->where);
    if (!parent_id || !value_is_id(id))
        return false;
    buffer joined = {0};
    bool is_sibling =
        hash_map_get(&index->ids.by_text, qualify(parent_id, id, &joined, index->ids.work));
    buffer_free(&joined);
    return is_sibling;
}

static outcome check_links(const target_index *index, const value *links, size_t count)
{
    check_context *context = index->context;
    const char *name = index->params[FIELD].field.name;
    listing unknown = {.out = context->message, .separator = ", "};
    for (const value *link = links; link < links + count; link++) {
        const value *id = link_id(link);
        if (!id || value_is_container(id)) {
            buffer_clear(context->message);
            return check_error(context, link,
                               "%s holds %s; write an id as text or a number, or under the key id",
                               name, value_kind_name(link));
        }
        if (is_known(index, id)) {
            if (!value_is_empty(id))
                continue;
            errata_note(&context->errata, ERRATUM_UNNAMED_ITEM);
        }
        if (unknown.count == 0)
            check_not_ok(context, id, "%s names ",
                         check_field_name(context, &index->params[FIELD].field).text);
        if (listing_next(&unknown))
            buffer_add_string(context->message, value_show(id).text);
    }
    if (unknown.count == 0)
        return OUTCOME_OK;
    listing_finish(&unknown);
    bool is_one = unknown.count == 1;
    return check_not_ok(context, NULL, ", which %s not in %s%s", is_one ? "is" : "are",
                        index->params[TARGET].field.name,
                        wording_advice(context->plain, is_one ? "; correct or remove it"
                                                              : "; correct or remove them"));
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const value *branch = find_branch(node, context->where, params[WITHIN].field.count);
    const target_index *index = context->memo;
    if (!index || index->branch != branch)
        index = context->memo = build_index(branch, params, context);
    if (!index)
        return check_out_of_memory(context);
    if (index->result != OUTCOME_OK) {
        buffer_add(context->message, index->complaint);
        context->at = index->culprit ? index->culprit : node;
        return index->result;
    }
    const value *found = selector_get(&params[FIELD].field, node);
    const value *blocker = found ? NULL : misfit_before_field(&params[FIELD].field, node);
    if (blocker) {
        errata_note(&context->errata, ERRATUM_SCOPE_TYPE);
        return check_no_object(context, &params[FIELD].field, blocker);
    }
    /* Links are optional, but a misspelt `field` should not read as if it had been checked. */
    if (!found)
        buffer_printf(context->message, "%s is absent, so it names nothing",
                      params[FIELD].field.name);
    if (value_is_absent_or_null(found) || (found->kind == VALUE_LIST && !value_length(found)))
        return OUTCOME_OK;
    if (found->kind == VALUE_LIST)
        return check_links(index, value_item(found, 0), value_length(found));
    return check_links(index, found, 1);
}

const check_spec references_check = {
    .name = "references",
    .summary = "the value, or each in a list, is the id of an item of the target list",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
