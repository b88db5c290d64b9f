#include "gate/schema/uri.h"

#include "base/limits.h"
#include "base/names.h"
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

/* The length of the scheme and the host, which is all that comes before the path. */
static size_t head_length(span text)
{
    size_t length = scheme_length(text);
    if (!span_starts_with(span_after(text, length), SPAN("//")))
        return length;
    span host = span_after(text, length + 2);
    const char *slash = memchr(host.bytes, '/', host.length);
    return slash ? (size_t)(slash - text.bytes) : text.length;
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

/* Resolves a reference where it or its base has a scheme. The reference inherits the scheme and the
 * host that it lacks, and its path is joined to the base's as a file's would be. */
static const char *resolve_url(span base, span reference, arena *pool, fault *error)
{
    size_t own_head = head_length(reference);
    span path = span_after(reference, own_head);
    span inherited = {base.bytes, own_head ? scheme_length(base) : head_length(base)};
    inherited.length = uri_has_scheme(reference) ? 0 : inherited.length;
    const char *folder = own_head ? "" : base.bytes + inherited.length;
    const char *tidy =
        path.length ? attachment_name(own_head || *folder ? folder : "/", path, pool, error) : "";
    const char *url = tidy ? arena_printf(pool, "%.*s%.*s%s", (int)inherited.length,
                                          inherited.bytes, (int)own_head, reference.bytes, tidy)
                           : NULL;
    return url || !tidy || fault_out_of_memory(error) ? url : NULL;
}

static const char *resolve_address(span base, span reference, arena *pool, fault *error)
{
    if (reference.length == 0)
        return base.bytes;
    if (uri_has_scheme(base) || uri_has_scheme(reference))
        return resolve_url(base, reference, pool, error);
    span name = {0};
    return uri_decode(reference, pool, &name, error)
               ? attachment_name(base.bytes, name, pool, error)
               : NULL;
}

bool uri_resolve(span base, span reference, arena *pool, uri *result, fault *error)
{
    const char *mark = memchr(reference.bytes, '#', reference.length);
    size_t length = mark ? (size_t)(mark - reference.bytes) : reference.length;
    const char *address = resolve_address(base, (span){reference.bytes, length}, pool, error);
    if (!address)
        return false;
    result->address = span_of(address);
    if (result->address.length > LIMIT_SCHEMA_ADDRESS_BYTES)
        return fault_set(error, "the address is longer than the limit of %d bytes",
                         LIMIT_SCHEMA_ADDRESS_BYTES);
    return uri_decode(span_after(reference, length + (mark != NULL)), pool, &result->fragment,
                      error);
}
