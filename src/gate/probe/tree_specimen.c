/* The specimen of a tree. A damaged copy shares all with the original, except the lists and objects
 * on the way to the damage. */
#include "gate/probe/specimen.h"

#include "formats/builder.h"

/* The kinds of damage that a place can hold. An export's fields have fixed names and types, so no
 * file could hold damage to those. */
static damage_set kinds_at(const specimen *self, const trail *where)
{
    damage_set kinds = DAMAGE_TO_CONTENTS | damage_set_of(DAMAGE_EMPTIED);
    if (!where)
        return kinds;
    bool is_export = self->document->family == FAMILY_SCHEDULE;
    if (!is_export)
        kinds |= damage_set_of(DAMAGE_TYPE) | damage_set_of(DAMAGE_NULL);
    if (!where->key.bytes)
        return kinds | damage_set_of(DAMAGE_DROPPED) | damage_set_of(DAMAGE_DOUBLED);
    return kinds | damage_set_of(DAMAGE_REMOVED) | (is_export ? 0 : damage_set_of(DAMAGE_MISSPELT));
}

static bool walk_from(const specimen *self, const value *node, const trail *where,
                      place_visitor visit, void *context)
{
    if (!visit(&(probe_place){node, where, .kinds = kinds_at(self, where)}, context))
        return false;
    trail next = {.parent = where, .holder = node};
    for (; value_is_container(node) && next.index < value_length(node); next.index++) {
        if (node->kind == VALUE_OBJECT)
            next.key = value_span(value_key_at(node, next.index));
        if (!walk_from(self, value_child_at(node, next.index), &next, visit, context))
            return false;
    }
    return true;
}

static bool walk(const specimen *self, place_visitor visit, void *context)
{
    return walk_from(self, &self->document->root, NULL, visit, context);
}

static void add_child(tree_builder *out, const value *holder, size_t index, const damage *done)
{
    damage_kind kind = done ? done->kind : DAMAGE_KIND_COUNT;
    if (kind == DAMAGE_REMOVED || kind == DAMAGE_DROPPED)
        return;
    if (holder->kind == VALUE_OBJECT)
        builder_add(out,
                    kind == DAMAGE_MISSPELT ? done->replacement : *value_key_at(holder, index));
    if (kind == DAMAGE_DOUBLED)
        builder_add(out, *value_child_at(holder, index));
    bool is_kept = !done || kind == DAMAGE_DOUBLED || kind == DAMAGE_MISSPELT;
    builder_add(out, is_kept ? *value_child_at(holder, index) : done->replacement);
}

/* A copy of the list or object that `where` enters, with damage to the child that it leads to. */
static value damaged_holder(tree_builder *out, const trail *where, const damage *done)
{
    const value *holder = where->holder;
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(holder); i++)
        add_child(out, holder, i, i == where->index ? done : NULL);
    out->offset = holder->offset;
    return holder->kind == VALUE_LIST ? builder_close_list(out, mark)
                                      : builder_close_object(out, mark);
}

/* Gives a copy its own notes. Judging adds notes to the end of a reading's list. Those of one
 * damaged copy must not be left hanging from the original's, since their pool is soon reset. */
static bool copy_notes(reading *copy, arena *pool)
{
    for (reading_note **link = &copy->first_note; *link; link = &(*link)->next) {
        reading_note *own = arena_alloc(pool, sizeof *own);
        if (!own)
            return false;
        *own = **link;
        copy->last_note = *link = own;
    }
    return true;
}

static bool read_damaged(const specimen *self, const probe_place *place, const damage *done,
                         arena *pool, reading *result, fault *error)
{
    *result = *self->document;
    result->schedule = NULL; /* the model is of the undamaged tree */
    if (!copy_notes(result, pool))
        return fault_out_of_memory(error);
    if (!place)
        return true;
    tree_builder out = {.pool = pool};
    damage step = *done;
    for (const trail *where = place->where; where; where = where->parent)
        step = (damage){DAMAGE_TYPE, damaged_holder(&out, where, &step)};
    result->root = step.replacement;
    return builder_finish(&out, error);
}

const specimen *specimen_of_tree(const reading *document, arena *pool, fault *error)
{
    specimen *self = arena_alloc(pool, sizeof *self);
    if (self)
        *self = (specimen){document, walk, read_damaged};
    return self || fault_out_of_memory(error) ? self : NULL;
}
