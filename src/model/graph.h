/* Items that depend on one another by id, and the search for a cycle among them. */
#pragma once

#include "model/id.h"

/* An item's id, and the list of ids that it depends on, which may be NULL. */
typedef struct {
    const value *id;
    const value *dependencies;
    const value *as_written; /* the document's own list, if `dependencies` is a renamed copy */
} graph_item;

/* Renames the children of one item to `parent.child`, and likewise their links to one another.
 * Returns false when memory runs out. */
bool graph_qualify_children(const value *parent_id, graph_item *children, size_t count, arena *pool,
                            buffer *work);

/* A cycle that was found. */
typedef struct {
    const value **ids; /* each once, in the order of the walk */
    size_t length;     /* 0 if there is no cycle */

    /* Lists are mostly written with dependencies first, so the likeliest mistake in a cycle is its
     * first link to an item that does not come earlier. Every cycle has such a link. */
    const value *suspect;
} graph_cycle;

/* Finds the first cycle of a depth-first walk in document order. Unknown ids are ignored, and
 * items that share an id share their links. Returns false when memory runs out. */
bool graph_find_cycle(const graph_item *items, size_t count, arena *pool, buffer *work,
                      graph_cycle *cycle);
