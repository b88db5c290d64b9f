#include "formats/toml_pending.h"

#include "base/limits.h"

static pending *out_of_memory(pending_set *unfrozen)
{
    fault_out_of_memory(unfrozen->in->error);
    return NULL;
}

static pending *new_pending(pending_set *unfrozen, pending_kind kind, size_t depth, size_t offset)
{
    if (kind != PENDING_VALUE && depth > LIMIT_DEPTH) {
        scanner_fail_too_deep(unfrozen->in);
        return NULL;
    }
    pending *made = arena_alloc(&unfrozen->pool, sizeof *made);
    if (!made)
        return out_of_memory(unfrozen);
    value_kind frozen_kind = kind == PENDING_TABLES ? VALUE_LIST : VALUE_OBJECT;
    *made = (pending){
        .kind = kind, .depth = depth, .contents = value_make(frozen_kind, NULL, 0, offset)};
    return made;
}

pending *pending_new_table(pending_set *unfrozen, size_t depth)
{
    if (!unfrozen->by_parent_and_key.pool &&
        !hash_map_init(&unfrozen->by_parent_and_key, &unfrozen->pool, 64))
        return out_of_memory(unfrozen);
    return new_pending(unfrozen, PENDING_HEADED, depth,
                       scanner_offset(unfrozen->in, unfrozen->in->at));
}

static pending *add_child(pending_set *unfrozen, pending *parent, pending_kind kind, size_t offset)
{
    pending *child = new_pending(unfrozen, kind, parent->depth + 1, offset);
    if (child) {
        *(parent->last ? &parent->last->next : &parent->first) = child;
        parent->last = child;
    }
    return child;
}

/* The child called `key`, which is made with `kind` if there is none. */
static pending *find_or_add(pending_set *unfrozen, pending *parent, const value *key,
                            pending_kind kind)
{
    buffer_clear(&unfrozen->lookup);
    buffer_add(&unfrozen->lookup, (span){(const char *)&parent, sizeof(pending *)});
    buffer_add(&unfrozen->lookup, value_span(key));
    const void **slot = hash_map_slot(&unfrozen->by_parent_and_key, buffer_span(&unfrozen->lookup));
    if (!slot || unfrozen->lookup.failed)
        return out_of_memory(unfrozen);
    if (*slot)
        return (pending *)*slot;
    pending *child = add_child(unfrozen, parent, kind, key->offset);
    if (child)
        child->key = *key;
    *slot = child;
    return child;
}

static pending *refuse_repeat(pending_set *unfrozen, const pending *existing, const value *key)
{
    scanner_fail_repeated(unfrozen->in, (repeated_key){&existing->key, key});
    return NULL;
}

pending *pending_enter_for_header(pending_set *unfrozen, pending *parent, const value *key)
{
    pending *child = find_or_add(unfrozen, parent, key, PENDING_IMPLIED);
    if (child && child->kind == PENDING_VALUE)
        return refuse_repeat(unfrozen, child, key);
    return child && child->kind == PENDING_TABLES ? child->last : child;
}

pending *pending_enter_for_dotted_key(pending_set *unfrozen, pending *parent, const value *key)
{
    pending *child = find_or_add(unfrozen, parent, key, PENDING_DOTTED);
    if (!child)
        return NULL;
    if (child->kind != PENDING_DOTTED && child->kind != PENDING_IMPLIED)
        return refuse_repeat(unfrozen, child, key);
    child->kind = PENDING_DOTTED;
    return child;
}

pending *pending_define_table(pending_set *unfrozen, pending *parent, const value *key,
                              size_t offset)
{
    pending *child = find_or_add(unfrozen, parent, key, PENDING_IMPLIED);
    if (!child)
        return NULL;
    if (child->kind != PENDING_IMPLIED)
        return refuse_repeat(unfrozen, child, key);
    child->kind = PENDING_HEADED;
    child->key = *key;
    child->contents = value_make(VALUE_OBJECT, NULL, 0, offset);
    return child;
}

pending *pending_append_table(pending_set *unfrozen, pending *parent, const value *key,
                              size_t offset)
{
    pending *list = find_or_add(unfrozen, parent, key, PENDING_TABLES);
    if (!list)
        return NULL;
    if (list->kind != PENDING_TABLES)
        return refuse_repeat(unfrozen, list, key);
    return add_child(unfrozen, list, PENDING_HEADED, offset);
}

pending *pending_define_value(pending_set *unfrozen, pending *parent, const value *key)
{
    pending *child = find_or_add(unfrozen, parent, key, PENDING_VALUE);
    if (child && child->key.offset != key->offset)
        return refuse_repeat(unfrozen, child, key);
    return child;
}

bool pending_freeze(pending_set *unfrozen, const pending *unfinished, value *result)
{
    *result = unfinished->contents;
    if (unfinished->kind == PENDING_VALUE)
        return true;
    size_t mark = unfrozen->in->gathered.length;
    for (const pending *child = unfinished->first; child; child = child->next) {
        value frozen;
        if (!pending_freeze(unfrozen, child, &frozen))
            return false;
        if (unfinished->kind != PENDING_TABLES)
            scanner_gather(unfrozen->in, &child->key);
        scanner_gather(unfrozen->in, &frozen);
    }
    return scanner_close(unfrozen->in, result, mark);
}

void pending_set_free(pending_set *unfrozen)
{
    arena_free(&unfrozen->pool);
    buffer_free(&unfrozen->lookup);
}
