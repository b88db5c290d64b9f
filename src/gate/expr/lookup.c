#include "gate/expr/lookup.h"

#include "gate/expr/evaluate.h"

enum { LONGEST_UNINDEXED_LIST = 8, STEPS_PER_ENTRY = 64 };

struct lookup {
    datum_kind kind; /* of every key that is not null */
    hash_map first;  /* from a key to its first item's entry of `next` */
    size_t *next;    /* for each item, the place of the next with its key */
};

/* Works out the key of an item. One that the loop's guard rules out gets a null key, and so is
 * never found. */
static bool find_key(expr_run *run, const expr *node, const datum *item, datum *key)
{
    if (!expr_is_loop(node)) {
        *key = *item;
        return true;
    }
    run->items[node->depth] = item;
    bool decides_early = node->kind == EXPR_ALL;
    bool guard = !decides_early;
    if (node->join.guard && !evaluate_flag(run, node->join.guard, &guard))
        return false;
    *key = (datum){.kind = DATUM_NULL};
    return guard == decides_early || evaluate(run, node->join.key, key);
}

static bool add_entry(expr_run *run, lookup *index, const datum *key, size_t place)
{
    if (key->kind == DATUM_NULL)
        return true;
    if ((key->kind != DATUM_TEXT && key->kind != DATUM_NUMBER) ||
        (index->kind != DATUM_NULL && index->kind != key->kind))
        return false;
    index->kind = key->kind;
    datum_key_room room;
    span bytes = datum_key(key, &room);
    if (!run_spend(run, bytes.length))
        return false;
    const void **slot = hash_map_slot(&index->first, bytes);
    if (!slot)
        return run_out_of_memory(run);
    index->next[place] = *slot ? (size_t)((const size_t *)*slot - index->next) : LOOKUP_END;
    *slot = &index->next[place];
    return true;
}

/* Returns NULL if a key cannot be evaluated, or the keys are not all text or all numbers. */
static lookup *build(expr_run *run, const expr *node, const datum *list)
{
    lookup *index = run_alloc(run, sizeof *index + list->count * sizeof(size_t));
    if (!index || !run_spend(run, list->count * STEPS_PER_ENTRY))
        return NULL;
    *index = (lookup){.next = (size_t *)(index + 1)};
    if (!hash_map_init(&index->first, run_pool(run), list->count)) {
        run_out_of_memory(run);
        return NULL;
    }
    /* The items are entered last first, so that each chain comes out in order. */
    for (size_t place = list->count; place-- > 0;) {
        datum item;
        datum key;
        if (!datum_item(run, list, place, &item) || !find_key(run, node, &item, &key) ||
            !add_entry(run, index, &key, place))
            return NULL;
    }
    return index;
}

/* For how long an index would stay true. EXPR_FOR_ITEM means that it would not pay to build one. */
static expr_lifetime lifetime_of_index(const expr *node)
{
    if (expr_is_loop(node))
        return node->join.key ? node->join.lifetime : EXPR_FOR_ITEM;
    expr_lifetime of_list = expr_lifetime_of(node->operands[1]->uses);
    return of_list < expr_lifetime_of(node->operands[0]->uses) ? of_list : EXPR_FOR_ITEM;
}

bool lookup_for(expr_run *run, const expr *node, const datum *list, const lookup **index)
{
    *index = NULL;
    expr_lifetime lifetime = lifetime_of_index(node);
    if (list->count <= LONGEST_UNINDEXED_LIST || lifetime == EXPR_FOR_ITEM)
        return true;
    bool is_new;
    memo *kept = run_memo(run, node, lifetime, &is_new);
    if (!kept)
        return false;
    if (is_new) {
        expr_lifetime outer = run->building_for;
        run->building_for = lifetime;
        kept->index = build(run, node, list);
        run->building_for = outer;
    }
    *index = kept->index;
    return !run->cannot_go_on;
}

bool lookup_can_answer(const lookup *index, const datum *wanted)
{
    return index && wanted->kind == index->kind && wanted->kind != DATUM_NULL;
}

bool lookup_first(expr_run *run, const lookup *index, const datum *wanted, size_t *place)
{
    datum_key_room room;
    span bytes = datum_key(wanted, &room);
    const size_t *entry = hash_map_get(&index->first, bytes);
    *place = entry ? (size_t)(entry - index->next) : LOOKUP_END;
    return run_scan(run, bytes.length);
}

size_t lookup_next(const lookup *index, size_t place)
{
    return index->next[place];
}
