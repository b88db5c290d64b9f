/* Links each $ref and $dynamicRef to the schema that it names, once all of a document is
 * compiled. */
#include "gate/schema/compiler.h"

#include "base/pieces.h"
#include "gate/schema/appliers.h"
#include "gate/schema/uri.h"
#include "model/show.h"

/* Takes the next step of a JSON pointer off `rest`, and undoes its escapes in place. */
static span take_step(span *rest)
{
    char *step = (char *)rest->bytes + 1;
    const char *end = rest->bytes + rest->length;
    const char *at = step;
    size_t length = 0;
    for (; at < end && *at != '/'; at++) {
        char next = *at;
        if (next == '~' && (at[1] == '0' || at[1] == '1'))
            next = *++at == '0' ? '~' : '/';
        step[length++] = next;
    }
    *rest = span_between(at, end);
    return (span){step, length};
}

static const value *step_into(const value *node, span step)
{
    if (node->kind != VALUE_LIST)
        return value_get(node, step);
    int64_t index;
    bool is_index = span_take_number(&step, &index) && step.length == 0;
    return is_index && (size_t)index < value_length(node) ? value_item(node, (size_t)index) : NULL;
}

/* The value that a JSON pointer names in `*home`, or NULL. If the way leads into a part with its
 * own $id, that becomes `*home`. */
static const value *follow_pointer(const compiler *in, span pointer, resource **home)
{
    const value *node = (*home)->root;
    while (node && pointer.length) {
        node = step_into(node, take_step(&pointer));
        const schema *passed = find_compiled(in, node);
        *home = passed ? passed->home : *home;
    }
    return node;
}

/* The resource at an address, which is read and compiled if it is not known yet. */
static resource *find_resource(compiler *in, span address, const resource *from,
                               const value *reference)
{
    resource *known = (resource *)hash_map_get(&in->resources, address);
    if (known)
        return known;
    resource *whole = document_read(in, address, from, reference);
    const schema *root = whole ? resource_compile(in, whole) : NULL;
    return root ? root->home : NULL;
}

static const schema *find_target(compiler *in, const resource *from, clause *reference)
{
    uri wanted;
    if (!uri_resolve(from->uri, value_span(reference->given), in->setup, &wanted)) {
        compiler_point_at(in, from, reference->given);
        return NULL;
    }
    resource *home = find_resource(in, wanted.address, from, reference->given);
    if (!home)
        return NULL;
    bool is_anchor = wanted.fragment.length && wanted.fragment.bytes[0] != '/';
    const schema *anchored = is_anchor ? anchors_get(&home->anchors, wanted.fragment) : NULL;
    const value *written = is_anchor ? NULL : follow_pointer(in, wanted.fragment, &home);
    if (anchored && anchors_get(&home->dynamic_anchors, wanted.fragment))
        reference->dynamic_anchor = wanted.fragment;
    if (!anchored && !written)
        compiler_fail(in, from, reference->given, "%s %s leads nowhere", reference->word->name,
                      value_show(reference->given).text);
    return written ? compile_schema(in, written, home) : anchored;
}

static bool link_reference(compiler *in, const resource *from, clause *reference)
{
    reference->count = 1;
    reference->schemas = compiler_alloc(in, 1, sizeof(schema *));
    if (reference->schemas)
        reference->schemas[0] = find_target(in, from, reference);
    return reference->schemas && reference->schemas[0];
}

/* Refuses a schema that leads back to itself without stepping into a part of the value, since
 * applying it would never end. */
static bool check_loop_free(compiler *in, schema *node, size_t depth)
{
    if (node->loop_search == LOOP_FREE)
        return true;
    if (node->loop_search == ON_PATH)
        return compiler_fail(in, node->home, node->written,
                             "this schema refers to itself without end");
    if (depth == LIMIT_SCHEMA_DEPTH)
        return compiler_fail(in, node->home, node->written,
                             "references are nested deeper than the limit of %d",
                             LIMIT_SCHEMA_DEPTH);
    node->loop_search = ON_PATH;
    for (const clause *each = node->clauses; each && each < node->clauses + node->clause_count;
         each++) {
        /* Where a dynamic reference leads is known only when it is followed. */
        bool is_dynamic =
            each->word->apply == apply_dynamic_reference && each->dynamic_anchor.length;
        for (size_t i = 0; each->word->is_in_place && !is_dynamic && i < each->count; i++)
            if (each->schemas[i] && !check_loop_free(in, (schema *)each->schemas[i], depth + 1))
                return false;
    }
    node->loop_search = LOOP_FREE;
    return true;
}

bool references_resolve(compiler *in)
{
    for (schema *node = in->first; node; node = node->next)
        for (size_t i = 0; i < node->clause_count; i++)
            if (node->clauses[i].word->shape == SHAPE_REFERENCE &&
                !link_reference(in, node->home, &node->clauses[i]))
                return false;
    for (schema *node = in->first; node; node = node->next)
        if (!check_loop_free(in, node, 0))
            return false;
    return true;
}
