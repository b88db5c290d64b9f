/* Records the names by which a reference can find a schema: addresses from $id, and anchors. */
#include "gate/schema/compiler.h"

#include "base/stack.h"
#include "gate/schema/uri.h"
#include "model/show.h"

/* Enters `owner` under a name, which must not be taken. Most resources have no anchor, so a map is
 * made at its first use. */
static bool claim(compiler *in, hash_map *names, span name, const void *owner, const schema *node)
{
    const void **slot =
        names->pool || hash_map_init(names, in->pool, 0) ? hash_map_slot(names, name) : NULL;
    if (!slot)
        return fault_out_of_memory(in->error);
    if (*slot && *slot != owner)
        return compiler_fail(in, node->home, node->written, "two schemas are named %s",
                             text_quote(name).text);
    *slot = owner;
    return true;
}

/* The resource that was already made of the same file, or else `whole`. One file may be reached
 * both by its path and through `remotes`, and must be compiled only once. */
static resource *find_same_file(const compiler *in, resource *whole)
{
    for (const schema *each = in->first; whole->file && each; each = each->next)
        if (each->home->file == whole->file)
            return each->home;
    return whole;
}

schema *resource_compile(compiler *in, resource *whole)
{
    const void **slot = hash_map_slot(&in->resources, whole->uri);
    if (!slot) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    *slot = whole = find_same_file(in, whole);
    return compile_schema(in, whole->root, whole);
}

static bool move_to_own_resource(compiler *in, schema *node, span address)
{
    resource *around = node->home;
    if (around->root != node->written) {
        node->home = compiler_alloc(in, 1, sizeof *node->home);
        if (!node->home)
            return false;
        *node->home =
            (resource){.root = node->written, .file = around->file, .speaks = around->speaks};
    }
    node->home->uri = address;
    return claim(in, &in->resources, address, node->home, node);
}

/* Takes the fragment of an $id for an anchor, as draft-07 does. Generators also put a JSON pointer
 * there, which names nothing new. */
static bool name_by_fragment(compiler *in, schema *node, const value *id, span fragment)
{
    if (draft_is_in(node->home->speaks.draft, SINCE_2019))
        return compiler_fail(in, node->home, id, "$id must not have a # part; write $anchor");
    return fragment.bytes[0] == '/' || claim(in, &node->home->anchors, fragment, node, node);
}

static bool read_anchor(compiler *in, schema *node, span key, hash_map *anchors)
{
    const value *name = value_get(node->written, key);
    return !value_is(name, VALUE_TEXT) || claim(in, anchors, value_span(name), node, node);
}

/* Refuses a $ref whose target depends on whether the $id beside it counts. Before 2019-09 it does
 * not, but validators differ in this. A reference that starts with # is clear enough. */
OWN_FRAME static bool check_id_beside_reference(compiler *in, const schema *node, span own_address)
{
    const resource *around = node->home;
    const value *reference = value_get(node->written, SPAN("$ref"));
    if (draft_is_in(around->speaks.draft, SINCE_2019) || around->root == node->written ||
        value_get(node->written, SPAN("$schema")) || !value_is(reference, VALUE_TEXT) ||
        span_starts_with(value_span(reference), SPAN("#")))
        return true;
    uri from_around;
    uri from_own;
    if (!uri_resolve(around->uri, value_span(reference), in->setup, &from_around) ||
        !uri_resolve(own_address, value_span(reference), in->setup, &from_own))
        return compiler_point_at(in, around, reference);
    if (span_equals(from_around.address, from_own.address))
        return true;
    errata_note(in->setup->errata, ERRATUM_SCHEMA_DRAFTS);
    return compiler_fail(in, around, reference,
                         "this draft ignores $id beside $ref, and 2020-12 does not, so %s could "
                         "be either of two schemas; put the $ref in an allOf",
                         value_show(reference).text);
}

bool resource_identify(compiler *in, schema *node)
{
    const value *id = value_get(node->written, SPAN("$id"));
    uri named = {0};
    if (value_is(id, VALUE_TEXT)) {
        if (!uri_resolve(node->home->uri, value_span(id), in->setup, &named))
            return compiler_point_at(in, node->home, id);
        if (value_length(id) && id->bytes[0] != '#' &&
            (!check_id_beside_reference(in, node, named.address) ||
             !move_to_own_resource(in, node, named.address)))
            return false;
    }
    resource *home = node->home;
    return dialect_read(in, node->written, home) &&
           (!named.fragment.length || name_by_fragment(in, node, id, named.fragment)) &&
           read_anchor(in, node, SPAN("$anchor"), &home->anchors) &&
           read_anchor(in, node, SPAN("$dynamicAnchor"), &home->anchors) &&
           read_anchor(in, node, SPAN("$dynamicAnchor"), &home->dynamic_anchors);
}
