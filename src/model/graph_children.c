/* Gives the children of an item ids such as `parent.child`, so that children of different items can
 * share one graph. */
#include "model/graph.h"

static value *qualified_id(span parent, const value *id, arena *pool, buffer *work)
{
    span own = id_text(id, work);
    size_t length = parent.length + 1 + own.length;
    value *joined = arena_alloc(pool, sizeof *joined + length);
    if (!joined)
        return NULL;
    char *text = (char *)(joined + 1);
    memcpy(text, parent.bytes, parent.length);
    text[parent.length] = '.';
    memcpy(text + parent.length + 1, own.bytes, own.length);
    *joined = value_make(VALUE_TEXT, text, length, id->offset);
    return joined;
}

static bool qualify_links(graph_item *child, const id_index *siblings, arena *pool)
{
    const value *written = child->dependencies;
    if (!written)
        return true;
    value *links = arena_alloc(pool, (1 + value_length(written)) * sizeof *links);
    if (!links)
        return false;
    links[0] = value_make(VALUE_LIST, links + 1, value_length(written), written->offset);
    for (size_t i = 0; i < value_length(written); i++) {
        const value *link = value_item(written, i);
        const value *sibling = id_index_get(siblings, link_id(link));
        links[1 + i] =
            sibling ? value_make(VALUE_TEXT, sibling->bytes, value_length(sibling), link->offset)
                    : *link;
    }
    child->dependencies = links;
    child->as_written = written;
    return true;
}

bool graph_qualify_children(const value *parent_id, graph_item *children, size_t count, arena *pool,
                            buffer *work)
{
    span parent = id_text(parent_id, work);
    parent.bytes = arena_string(pool, parent);
    id_index siblings = {.work = work};
    if (!parent.bytes || !hash_map_init(&siblings.by_text, pool, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const void **slot = id_index_slot(&siblings, children[i].id);
        children[i].id = qualified_id(parent, children[i].id, pool, work);
        if (!slot || !children[i].id)
            return false;
        *slot = children[i].id;
    }
    for (size_t i = 0; i < count; i++)
        if (!qualify_links(&children[i], &siblings, pool))
            return false;
    return true;
}
