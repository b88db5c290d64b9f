/* Evaluates the reading of a member or an item: a.b, has(a.b), a.?b.orValue(c) and a[b]. */
#include "gate/expr/evaluate.h"

#include "base/stack.h"
#include "base/suggest.h"

/* Comparing two names for a suggestion is slow, and an object may have millions of keys. */
enum { MOST_KEYS_TO_SUGGEST_FROM = 200 };

OWN_FRAME static bool missing_key(expr_run *run, const expr *node, const datum *object,
                                  const datum *key)
{
    suggestion hint = {.typed = key->kind == DATUM_TEXT ? key->text : SPAN("")};
    bool may_suggest = run->suggestion_tries < LIMIT_SUGGESTION_TRIES;
    for (size_t i = 0; may_suggest && i < object->count && i < MOST_KEYS_TO_SUGGEST_FROM; i++) {
        run->suggestion_tries++;
        datum offered;
        if (!datum_item(run, object, i, &offered))
            return false;
        if (offered.kind == DATUM_TEXT)
            suggestion_offer(&hint, offered.text);
    }
    return run_fail(run, object, "%s has no key %s%s", expr_show(node->operands[0]).text,
                    datum_show(key).text, suggestion_nearest(&hint).text);
}

OWN_FRAME static bool missing_item(expr_run *run, const expr *node, const datum *list,
                                   const datum *place)
{
    return run_fail(run, list, "%s has no item %s: it has %zu, counted from 0",
                    expr_show(node->operands[0]).text, datum_show(place).text, list->count);
}

/* Whether a derived value, such as `baseline`, has no value in this run. */
static bool is_absent(expr_run *run, const derived_spec *spec)
{
    const value *result = NULL;
    return !run->inputs.derived ||
           (derived_get(run->inputs.derived, spec, &result, &run->error) && !result);
}

/* Evaluates the object before the dot. An absent derived value has its own words for the error. */
static bool evaluate_holder(expr_run *run, const expr *holder, datum *object)
{
    if (holder->kind == EXPR_DERIVED && holder->derived->when_absent &&
        is_absent(run, holder->derived))
        return run_fail(run, NULL, "%s", holder->derived->when_absent);
    return evaluate_as(run, holder, DATUM_OBJECT, object);
}

bool evaluate_member(expr_run *run, const expr *node, datum *out)
{
    /* Most expressions read self.name, which needs none of the steps below. */
    const value *member =
        node->operands[0]->kind == EXPR_SELF ? value_get(run->self, node->name) : NULL;
    if (member)
        return node->kind == EXPR_HAS ? datum_set_flag(out, true)
                                      : datum_read(run, member, true, out);
    datum object = {0};
    datum key = {.kind = DATUM_TEXT, .text = node->name};
    bool is_found;
    if (!evaluate_holder(run, node->operands[0], &object) ||
        !datum_find(run, &object, &key, &is_found, node->kind == EXPR_HAS ? NULL : out))
        return false;
    if (node->kind == EXPR_HAS)
        return datum_set_flag(out, is_found);
    if (is_found)
        return true;
    return node->kind == EXPR_MEMBER_OR ? evaluate(run, node->operands[1], out)
                                        : missing_key(run, node, &object, &key);
}

static bool index_list(expr_run *run, const expr *node, const datum *list, datum *out)
{
    datum place;
    int64_t index;
    if (!evaluate_as(run, node->operands[1], DATUM_NUMBER, &place))
        return false;
    if (decimal_to_whole(place.number, &index) && index >= 0 && (uint64_t)index < list->count)
        return datum_item(run, list, (size_t)index, out);
    return missing_item(run, node, list, &place);
}

bool evaluate_index(expr_run *run, const expr *node, datum *out)
{
    datum holder;
    datum key;
    bool is_found;
    if (!evaluate(run, node->operands[0], &holder))
        return false;
    if (holder.kind == DATUM_LIST)
        return index_list(run, node, &holder, out);
    if (holder.kind != DATUM_OBJECT)
        return wrong_kind(run, node->operands[0], &holder, "a list or an object");
    if (!evaluate(run, node->operands[1], &key))
        return false;
    if (holder.node && key.kind != DATUM_TEXT)
        return wrong_kind(run, node->operands[1], &key, "text, as keys are; use string()");
    return datum_find(run, &holder, &key, &is_found, out) &&
           (is_found || missing_key(run, node, &holder, &key));
}
