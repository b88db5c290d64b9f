#include "gate/policy/inherit.h"

#include "gate/policy/overlay.h"
#include "gate/readers/read.h"
#include "model/show.h"

/* A copy whose offsets say which file they are in. */
static bool copy_marked(const value *node, size_t mark, arena *pool, value *copy)
{
    *copy = value_make((value_kind)node->kind, node->bytes, node->length, node->offset | mark);
    if (!value_is_container(node))
        return true;
    bool is_list = node->kind == VALUE_LIST;
    size_t count = value_length(node) * (is_list ? 1 : 2);
    value *parts = arena_alloc(pool, count * sizeof *parts);
    for (size_t i = 0; parts && i < count; i++) {
        const value *part =
            is_list ? value_item(node, i) : (i % 2 ? value_member_at : value_key_at)(node, i / 2);
        if (!copy_marked(part, mark, pool, &parts[i]))
            return false;
    }
    copy->children = parts;
    return parts && (is_list || value_fill_object(copy, parts, count, pool));
}

static bool check_chain(settings_reader *in, const value *link, const attachment *file)
{
    for (size_t i = 0; i < in->parent_count; i++)
        if (in->parents[i] == file)
            return settings_fail(in, link, "%s extends itself, directly or through others",
                                 text_quote(span_of(file->name)).text);
    return in->parent_count < LIMIT_PARENT_POLICIES ||
           settings_fail(in, link, "the chain of extends is longer than the limit of %d policies",
                         LIMIT_PARENT_POLICIES);
}

static bool read_parent(settings_reader *in, const value *link, value *parent)
{
    if (link->kind != VALUE_TEXT)
        return settings_wrong_type(in, "extends", link, "a file name or \"builtin:NAME\"");
    const char *name =
        attachment_name(settings_origin(in, link), value_span(link), in->pool, in->error);
    const attachment *file =
        name ? attachments_open(in->files, ROLE_PARENT, name, in->error) : NULL;
    if (!file) {
        fault_add_context(in->error, "extends");
        return settings_point_at(in, link);
    }
    if (!check_chain(in, link, file))
        return false;
    value as_read;
    if (!read_tree(&file->source, in->errata, in->pool, &as_read, in->error)) {
        attachment_blame(name, in->error);
        return settings_point_at(in, link);
    }
    if (in->parent_count == 0)
        in->extends_offset = link->offset;
    in->parents[in->parent_count++] = file;
    return copy_marked(&as_read, in->parent_count << SETTINGS_FILE_SHIFT, in->pool, parent) ||
           fault_out_of_memory(in->error);
}

static bool inherit(settings_reader *in, value *own)
{
    if (!overlay_check_sections(in, own) || !overlay_spread_defaults(in, own))
        return false;
    const value *link = value_get(value_get(own, SPAN("policy")), SPAN("extends"));
    value parent;
    return !link ||
           (read_parent(in, link, &parent) && inherit(in, &parent) && overlay(in, &parent, own));
}

bool inherit_read(settings_reader *in, const input *source, value *root)
{
    return read_tree(source, in->errata, in->pool, root, in->error) && inherit(in, root);
}
