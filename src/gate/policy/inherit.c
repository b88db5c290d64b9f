#include "gate/policy/inherit.h"

#include "gate/policy/overlay.h"
#include "gate/readers/read.h"
#include "model/show.h"

/* Copies a tree, and adds `mark` to each offset. The mark says which policy file a value is in, so
 * that an error in the merged tree can name the file. */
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

/* One policy with its ancestors. Each file counts once, where it is first met. So if two parents
 * share an ancestor, the second does not undo what the first changed in it. */
typedef struct {
    settings_reader *in;
    const char *key;
    size_t first;                                /* of its files, among the reader's parents */
    bool is_open[LIMIT_PARENT_POLICIES];         /* its own parents are being read */
    const value *domains[LIMIT_PARENT_POLICIES]; /* its own, or the one that it inherits */
    name_list *listed_domains;
} family;

static bool inherit(family *all, value *own, const value **domain);

static const attachment *open_parent(const family *all, const value *link)
{
    settings_reader *in = all->in;
    if (link->kind != VALUE_TEXT) {
        settings_wrong_type(in, all->key, link, "a file name or \"builtin:NAME\"");
        return NULL;
    }
    const char *name =
        attachment_name(settings_origin(in, link), value_span(link), in->pool, in->error);
    const attachment *file =
        name ? attachments_open(in->files, ROLE_PARENT, name, in->error) : NULL;
    if (!file) {
        fault_add_context(in->error, "%s", all->key);
        settings_point_at(in, link);
    }
    return file;
}

static bool read_marked(settings_reader *in, const value *link, const attachment *file, value *tree)
{
    value as_read;
    if (!read_tree(&file->source, in->errata, in->pool, &as_read, in->error)) {
        attachment_blame(file->name, in->error);
        return settings_point_at(in, link);
    }
    in->link_offsets[in->parent_count] = settings_offset_in_first(in, link);
    in->parents[in->parent_count++] = file;
    return copy_marked(&as_read, in->parent_count << SETTINGS_FILE_SHIFT, in->pool, tree) ||
           fault_out_of_memory(in->error);
}

/* Reads the policy that `link` names, merged with its own parents. `tree` is left null if this
 * family has counted that file already. */
static bool read_parent(family *all, const value *link, value *tree, const value **domain)
{
    settings_reader *in = all->in;
    const attachment *file = open_parent(all, link);
    size_t index = all->first;
    while (index < in->parent_count && in->parents[index] != file)
        index++;
    *tree = (value){0};
    if (!file)
        return false;
    if (index < in->parent_count && all->is_open[index])
        return settings_fail(in, link, "%s extends itself, directly or through others",
                             text_quote(span_of(file->name)).text);
    if (index == LIMIT_PARENT_POLICIES)
        return settings_fail(in, link,
                             "the chain of extends is longer than the limit of %d policies",
                             LIMIT_PARENT_POLICIES);
    if (index == in->parent_count) {
        if (!read_marked(in, link, file, tree))
            return false;
        all->is_open[index] = true;
        if (!inherit(all, tree, &all->domains[index]))
            return false;
        all->is_open[index] = false;
    }
    *domain = all->domains[index] ? all->domains[index] : *domain;
    return true;
}

static bool list_domain(const family *all, const value *domain)
{
    if (!all->listed_domains || !value_is(domain, VALUE_TEXT))
        return true;
    arena *pool = all->in->pool;
    return names_have_span(all->listed_domains, value_span(domain)) ||
           names_add(all->listed_domains, pool, arena_string(pool, value_span(domain))) ||
           fault_out_of_memory(all->in->error);
}

static bool read_parents(family *all, const value *links, value *merged, const value **domain)
{
    if (links->kind != VALUE_LIST)
        return read_parent(all, links, merged, domain);
    if (value_length(links) == 0)
        return settings_fail(all->in, links, "extends is an empty list; name a policy in it");
    *merged = (value){0};
    for (size_t i = 0; i < value_length(links); i++) {
        value next;
        if (!read_parent(all, value_item(links, i), &next, domain) || !list_domain(all, *domain))
            return false;
        if (next.kind == VALUE_NULL)
            continue;
        if (merged->kind != VALUE_NULL && !overlay_sibling(all->in, merged, &next))
            return false;
        *merged = next;
    }
    return true;
}

/* Lays `own` over its parents, and sets `*domain` to its domain if it has or inherits one. */
static bool inherit(family *all, value *own, const value **domain)
{
    if (!overlay_check_sections(all->in, own) || !overlay_spread_defaults(all->in, own))
        return false;
    const value *heading = value_get(own, SPAN("policy"));
    const value *links = value_get(heading, SPAN("extends"));
    const value *own_domain = value_get(heading, SPAN("domain"));
    value parents = {0};
    if (links && !read_parents(all, links, &parents, domain))
        return false;
    *domain = own_domain ? own_domain : *domain;
    return parents.kind == VALUE_NULL || overlay(all->in, &parents, own);
}

bool inherit_read(settings_reader *in, const input *source, value *root, name_list *domains)
{
    family all = {in, "extends", .listed_domains = domains};
    const value *domain = NULL;
    return read_tree(source, in->errata, in->pool, root, in->error) && inherit(&all, root, &domain);
}

bool inherit_read_named(settings_reader *in, const char *key, const value *link, value *root)
{
    family all = {in, key, .first = in->parent_count};
    const value *domain = NULL;
    return read_parent(&all, link, root, &domain);
}
