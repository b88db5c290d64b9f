#include "model/graph.h"

typedef enum { UNSEEN, ON_PATH, FINISHED } walk_state;

/* The state of the walk at one item. The first item with an id stands for all that share it, and
 * leads to them by `twin`. */
typedef struct vertex {
    const graph_item *item;
    struct vertex *twin;
    struct vertex *last_twin;
    struct vertex *parent;  /* the path is kept here, so the walk needs no recursion */
    struct vertex *current; /* the twin whose links are being followed */
    uint32_t links_followed;
    walk_state state;
} vertex;

/* Whether every dependency of an item is known and finished, so that it cannot be on a cycle. */
static bool needs_only_finished(const graph_item *item, const id_index *index)
{
    for (size_t i = 0; item->dependencies && i < value_length(item->dependencies); i++) {
        const vertex *needed = id_index_get(index, link_id(value_item(item->dependencies, i)));
        if (!needed || needed->state != FINISHED)
            return false;
    }
    return true;
}

/* Makes the vertices, and indexes them by id. Most lists put dependencies first. Those items are
 * finished here, while they are still in the cache, and the walk skips them. A repeated id adds
 * links to an earlier item, which undoes that. */
static bool index_vertices(const graph_item *items, size_t count, vertex *vertices, id_index *index)
{
    bool ids_repeat = false;
    for (size_t i = 0; i < count; i++) {
        vertex *added = &vertices[i];
        *added = (vertex){.item = &items[i], .last_twin = added, .current = added};
        added->state = needs_only_finished(&items[i], index) ? FINISHED : UNSEEN;
        const void **slot = id_index_slot(index, items[i].id);
        if (!slot)
            return false;
        if (*slot) {
            vertex *first = (vertex *)*slot;
            first->last_twin->twin = added;
            first->last_twin = added;
            added->current = NULL;
            ids_repeat = true;
        } else {
            *slot = added;
        }
    }
    for (size_t i = 0; ids_repeat && i < count; i++)
        vertices[i].state = UNSEEN;
    return true;
}

static const value *next_link(vertex *from)
{
    for (; from->current; from->current = from->current->twin, from->links_followed = 0) {
        const value *links = from->current->item->dependencies;
        if (links && from->links_followed < value_length(links))
            return value_item(links, from->links_followed++);
    }
    return NULL;
}

/* The link that was followed last. A finding points at it, so it must be the document's own and
 * outlast the pool. */
static const value *last_link(const vertex *from)
{
    const graph_item *item = from->current->item;
    return value_item(item->as_written ? item->as_written : item->dependencies,
                      from->links_followed - 1);
}

/* Records the cycle that is closed because `last` depends on `first`, which is `last` itself or
 * lies above it on the path. */
static bool record_cycle(const vertex *first, const vertex *last, arena *pool, graph_cycle *cycle)
{
    size_t length = 1;
    for (const vertex *at = last; at != first; at = at->parent)
        length++;
    *cycle = (graph_cycle){.ids = arena_zeroed(pool, length, sizeof(value *)), .length = length};
    if (!cycle->ids)
        return false;
    const vertex *needed = first;
    for (const vertex *at = last; length > 0; needed = at, at = at->parent) {
        cycle->ids[--length] = at->item->id;
        if (needed >= at)
            cycle->suspect = last_link(at);
    }
    return true;
}

static bool walk_from(vertex *at, const id_index *index, arena *pool, graph_cycle *cycle)
{
    while (at) {
        at->state = ON_PATH;
        const value *link = next_link(at);
        vertex *needed = (vertex *)id_index_get(index, link_id(link));
        if (!link) {
            at->state = FINISHED;
            at = at->parent;
        } else if (needed && needed->state == ON_PATH) {
            return record_cycle(needed, at, pool, cycle);
        } else if (needed && needed->state == UNSEEN) {
            needed->parent = at;
            at = needed;
        }
    }
    return true;
}

bool graph_find_cycle(const graph_item *items, size_t count, arena *pool, buffer *work,
                      graph_cycle *cycle)
{
    *cycle = (graph_cycle){0};
    id_index index = {.work = work};
    vertex *vertices = arena_alloc(pool, count * sizeof *vertices);
    if (!vertices || !hash_map_init(&index.by_text, pool, count) ||
        !index_vertices(items, count, vertices, &index))
        return false;
    for (size_t i = 0; i < count && !cycle->length; i++)
        if (vertices[i].state == UNSEEN && !walk_from(&vertices[i], &index, pool, cycle))
            return false;
    return !work->failed;
}
