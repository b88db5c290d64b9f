#include "model/misfit.h"

#include "model/show.h"

typedef struct {
    const selector_step *first, *end;
    misfit_visitor visit;
    void *context;
} search;

/* Whether a value is no object, and holds no list or object. */
static bool is_plain(const value *node)
{
    for (size_t i = 0; node->kind == VALUE_LIST && i < value_length(node); i++)
        if (value_is_container(value_item(node, i)))
            return false;
    return node->kind != VALUE_OBJECT;
}

/* Whether a value of the wrong type is harmless. Two mixtures are ordinary, and hide nothing. An
 * object's members may include a version or a list of words beside the branches that `*` is meant
 * for. And a list may hold both plain ids and objects, of which `links[].lag` picks one member. */
static bool is_ordinary_mixture(const search *s, const selector_step *step, const value *node)
{
    step_kind before = step == s->first ? STEP_MEMBER : step[-1].kind;
    if (before == STEP_EACH_MEMBER)
        return is_plain(node);
    return before == STEP_EACH_ITEM && step->kind == STEP_MEMBER && step + 1 == s->end &&
           !value_is_container(node);
}

static bool search_from(const search *s, const selector_step *step, const value *node,
                        const trail *where)
{
    if (step == s->end || value_is_absent_or_null(node))
        return true;
    bool wants_list = step->kind == STEP_EACH_ITEM;
    if (node->kind != (wants_list ? VALUE_LIST : VALUE_OBJECT))
        return is_ordinary_mixture(s, step, node) ||
               s->visit(&(misfit){node, where, wants_list}, s->context);
    trail next = {.parent = where, .key = step->key, .holder = node};
    if (step->kind == STEP_MEMBER)
        return search_from(s, step + 1, value_get(node, step->key), &next);
    for (; step + 1 < s->end && next.index < value_length(node); next.index++) {
        if (!wants_list)
            next.key = value_span(value_key_at(node, next.index));
        if (!search_from(s, step + 1, value_child_at(node, next.index), &next))
            return false;
    }
    return true;
}

bool misfits_find(const selector *scope, const value *node, const trail *where,
                  misfit_visitor visit, void *context)
{
    if (scope->count == 0)
        return true;
    search s = {scope->steps, scope->steps + scope->count, visit, context};
    return search_from(&s, scope->steps, node, where);
}

const value *misfit_before_field(const selector *field, const value *node)
{
    for (size_t i = 0; i < field->count && !value_is_absent_or_null(node); i++) {
        if (node->kind != VALUE_OBJECT)
            return node;
        node = value_get(node, field->steps[i].key);
    }
    return NULL;
}

void misfit_add_words(buffer *out, const misfit *found)
{
    const trail *where = found->where;
    if (where && where->key.bytes)
        buffer_add_string(out, text_show(where->key).text);
    else
        buffer_add_string(out, where ? "an item" : "the document");
    buffer_printf(out, " is %s, not %s", value_describe(found->node).text,
                  found->wants_list ? "a list" : "an object");
}
