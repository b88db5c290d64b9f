#include "gate/schema/uri.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "model/attachment.h"

/* The length of a scheme such as "https:", with its colon, or 0 if the text starts with none. */
static size_t scheme_length(span text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (c == ':')
            return i ? i + 1 : 0;
        if (!ascii_is_letter(c) && !(i && (ascii_is_digit(c) || c == '+' || c == '-' || c == '.')))
            break;
    }
    return 0;
}

bool uri_has_scheme(span text)
{
    return scheme_length(text) > 0;
}

bool uri_decode(span text, arena *pool, span *decoded, fault *error)
{
    char *copy = arena_string(pool, text);
    if (!copy)
        return fault_out_of_memory(error);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        int64_t code = copy[i] == '%' ? ascii_fixed_number(copy + i + 1, 2, 16) : -1;
        copy[length++] = (char)(code < 0 ? copy[i] : code);
        i += code < 0 ? 0 : 2;
    }
    copy[length] = '\0';
    *decoded = (span){copy, length};
    return true;
}

/* The parts of a URL that has no fragment. Each keeps its punctuation, and may be empty. */
typedef struct {
    span scheme, host, path, query; /* "https:", "//example.org", "/v1/task.json" and "?draft" */
} url_parts;

/* `text` ends in a NUL. */
static url_parts split_url(const char *text)
{
    url_parts url = {.scheme = {text, scheme_length(span_of(text))}};
    text += url.scheme.length;
    url.host = (span){text, strncmp(text, "//", 2) == 0 ? 2 + strcspn(text + 2, "/?") : 0};
    text += url.host.length;
    url.path = (span){text, strcspn(text, "?")};
    url.query = span_of(text + url.path.length);
    return url;
}

/* All of a path up to its last slash, with that slash. */
static span folder_of(span path)
{
    while (path.length && path.bytes[path.length - 1] != '/')
        path.length--;
    return path;
}

/* Adds a path without its segments . and .., which can never climb above its start. Returns whether
 * a file's name would be tidied alike: not so if a segment is empty, climbs too far, or is a last
 * one made of dots. */
static bool add_tidy_path(buffer *out, span path)
{
    bool is_like_file = true;
    if (span_take(&path, "/"))
        buffer_add_byte(out, '/');
    size_t start = out->length;
    while (path.length && !out->failed) {
        const char *end = path.bytes + path.length;
        span segment = span_take_until(&path, '/');
        bool is_last = segment.bytes + segment.length == end;
        bool is_up = span_is(segment, "..");
        if (!is_up && !span_is(segment, ".")) {
            buffer_add(out, span_between(segment.bytes, path.bytes));
            is_like_file &= segment.length > 0;
            continue;
        }
        is_like_file &= !is_last && (!is_up || out->length > start);
        if (is_up && out->length > start)
            out->length =
                start + folder_of((span){out->bytes + start, out->length - start - 1}).length;
    }
    return is_like_file;
}

/* Gives `url` the parts that it inherits from `base`, as section 5.2.2 of RFC 3986 says. Returns
 * the folder from which its path starts, which is empty unless that path is relative. */
static span inherit_parts(url_parts *url, url_parts base)
{
    bool is_whole = url->scheme.length || url->host.length;
    url->scheme = url->scheme.length ? url->scheme : base.scheme;
    if (is_whole)
        return SPAN("");
    url->host = base.host;
    if (url->path.length == 0)
        url->path = base.path;
    else if (span_first(url->path) != '/')
        return base.host.length && !base.path.length ? SPAN("/") : folder_of(base.path);
    return SPAN("");
}

/* Resolves a reference, which is not empty, where it or its base has a scheme. */
static const char *resolve_url(span base, span reference, check_setup *setup)
{
    const char *written = arena_string(setup->pool, reference);
    if (!written)
        return NULL;
    url_parts url = split_url(written);
    url_parts above = split_url(base.bytes);
    span folder = inherit_parts(&url, above);
    const char *path = arena_printf(setup->pool, "%.*s%.*s", (int)folder.length, folder.bytes,
                                    (int)url.path.length, url.path.bytes);
    buffer whole = {.failed = !path};
    buffer_add(&whole, url.scheme);
    buffer_add(&whole, url.host);
    if (!add_tidy_path(&whole, span_of(path ? path : "")) || url.query.length || above.query.length)
        errata_note(setup->errata, ERRATUM_SCHEMA_ADDRESSES);
    buffer_add(&whole, url.query);
    const char *address = whole.failed ? NULL : arena_string(setup->pool, buffer_span(&whole));
    buffer_free(&whole);
    return address;
}

static const char *resolve_address(span base, span reference, check_setup *setup)
{
    if (reference.length == 0)
        return base.bytes;
    bool is_url = uri_has_scheme(base) || uri_has_scheme(reference);
    /* A reference that holds a NUL goes the way of a file's name, and is refused there. */
    if (is_url && !memchr(reference.bytes, '\0', reference.length)) {
        const char *address = resolve_url(base, reference, setup);
        return address || fault_out_of_memory(setup->error) ? address : NULL;
    }
    span name = {0};
    return uri_decode(reference, setup->pool, &name, setup->error)
               ? attachment_name(base.bytes, name, setup->pool, setup->error)
               : NULL;
}

bool uri_resolve(span base, span reference, check_setup *setup, uri *result)
{
    const char *mark = memchr(reference.bytes, '#', reference.length);
    size_t length = mark ? (size_t)(mark - reference.bytes) : reference.length;
    const char *address = resolve_address(base, (span){reference.bytes, length}, setup);
    if (!address)
        return false;
    result->address = span_of(address);
    if (result->address.length > LIMIT_SCHEMA_ADDRESS_BYTES)
        return fault_set(setup->error, "the address is longer than the limit of %d bytes",
                         LIMIT_SCHEMA_ADDRESS_BYTES);
    return uri_decode(span_after(reference, length + (mark != NULL)), setup->pool,
                      &result->fragment, setup->error);
}
