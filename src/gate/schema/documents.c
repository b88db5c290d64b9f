/* Where the text of a schema comes from: the policy, a file, or the built-in meta-schemas. */
#include "gate/schema/compiler.h"

#include "formats/json_reader.h"
#include "gate/readers/read.h"
#include "gate/schema/meta.h"
#include "gate/schema/uri.h"
#include "model/show.h"

static resource *new_document(compiler *in, span address, const value *root)
{
    resource *whole = root ? compiler_alloc(in, 1, sizeof *whole) : NULL;
    if (whole)
        *whole = (resource){.uri = address, .root = root};
    return whole;
}

static const value *parse_json(compiler *in, span text)
{
    value *root = compiler_alloc(in, 1, sizeof *root);
    const char *copy = arena_string(in->pool, text);
    if (!root || !copy) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    if (json_read((span){copy, text.length}, LIMIT_DEPTH, in->pool, root, in->error))
        return root;
    attachment_blame("schema", in->error);
    return NULL;
}

/* Reads a file in any format that holds a tree. An empty one is refused, since it is valid TOML and
 * as a schema would let everything pass. */
static bool parse_file(compiler *in, const attachment *file, value *root)
{
    if (text_is_blank(input_bytes(&file->source)))
        return fault_set(in->error, "the file is empty");
    return read_tree(&file->source, in->setup->errata, in->pool, root, in->error);
}

static resource *read_file(compiler *in, span address, const char *name)
{
    const attachment *file =
        name ? attachments_open(in->setup->files, ROLE_SCHEMA, name, in->error) : NULL;
    value *root = file ? compiler_alloc(in, 1, sizeof *root) : NULL;
    if (root && !parse_file(in, file, root)) {
        attachment_blame(name, in->error);
        return NULL;
    }
    resource *whole = new_document(in, address, root);
    if (whole)
        whole->file = file;
    return whole;
}

resource *document_of_source(compiler *in)
{
    const value *given = in->source.file ? in->source.file : in->source.inline_schema;
    const char *origin = in->setup->origin(in->setup, given);
    if (!in->source.file)
        return new_document(in, span_of(origin),
                            given->kind == VALUE_TEXT ? parse_json(in, value_span(given)) : given);
    const char *name = attachment_name(origin, value_span(given), in->pool, in->error);
    return name ? read_file(in, span_of(name), name) : NULL;
}

/* The longest key of `remotes` with which the URL starts, or NULL. */
static const value *find_prefix(const value *remotes, span url)
{
    const value *best = NULL;
    for (size_t i = 0; remotes && i < value_length(remotes); i++) {
        const value *prefix = value_key_at(remotes, i);
        if (span_starts_with(url, value_span(prefix)) &&
            (!best || value_length(prefix) > value_length(best)))
            best = prefix;
    }
    return best;
}

/* The name of the local file that `remotes` gives for a URL. */
static const char *name_of_remote(compiler *in, span url)
{
    const value *prefix = find_prefix(in->source.remotes, url);
    if (!prefix) {
        fault_set(in->error,
                  "%s is never fetched; save it in a folder, and add remotes = { \"URL PREFIX\" = "
                  "\"FOLDER\" } to params",
                  text_quote(url).text);
        return NULL;
    }
    const value *folder = value_under_key(in->source.remotes, prefix);
    span rest = {url.bytes + value_length(prefix), url.length - value_length(prefix)};
    if (!uri_decode(rest, in->pool, &rest, in->error))
        return NULL;
    const char *path = arena_printf(in->pool, "%.*s%s%s", (int)value_length(folder), folder->bytes,
                                    rest.length ? "/" : "", rest.bytes);
    if (!path) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    return attachment_name(in->setup->origin(in->setup, folder), span_of(path), in->pool,
                           in->error);
}

resource *document_read(compiler *in, span address, const resource *from, const value *reference)
{
    buffer built_in = {0};
    resource *whole = NULL;
    if (!meta_add_schema(&built_in, address))
        whole = read_file(in, address,
                          uri_has_scheme(address) ? name_of_remote(in, address) : address.bytes);
    else if (!built_in.failed || fault_out_of_memory(in->error))
        whole = new_document(in, address, parse_json(in, buffer_span(&built_in)));
    /* A file that does not say otherwise is in the dialect of the one that refers to it. */
    if (whole && whole->file)
        whole->speaks.draft = from->speaks.draft;
    if (!whole)
        compiler_point_at(in, from, reference);
    buffer_free(&built_in);
    return whole;
}
