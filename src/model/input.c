#include "model/input.h"

#include "base/limits.h"
#include "base/system/file.h"

static size_t size_limit(input_role role)
{
    return role_is_data(role) ? LIMIT_DOCUMENT_BYTES : LIMIT_POLICY_BYTES;
}

static input start(input_role role, span path)
{
    input in = {.role = role};
    in.path = arena_string(&in.strings, path);
    if (!in.path)
        return (input){.role = role, .path = "?", .unreadable = OUT_OF_MEMORY};
    return in;
}

input input_unreadable(input_role role, span path, span reason)
{
    input in = start(role, path);
    const char *copy = in.unreadable ? NULL : arena_string(&in.strings, reason);
    in.unreadable = copy ? copy : OUT_OF_MEMORY;
    return in;
}

static input too_large(input_role role, span path)
{
    fault cause;
    fault_set(&cause, "the %s is larger than the size limit of %zu MiB; split it",
              input_role_name(role), size_limit(role) >> 20);
    return input_unreadable(role, path, span_of(cause.message));
}

input input_from_buffer(input_role role, span path, buffer *taken)
{
    input in = taken->length > size_limit(role) ? too_large(role, path) : start(role, path);
    if (taken->failed)
        in.unreadable = OUT_OF_MEMORY;
    if (in.unreadable)
        buffer_free(taken);
    buffer_string(taken);
    in.contents = *taken;
    *taken = (buffer){0};
    return in;
}

input input_from_bytes(input_role role, span path, span bytes)
{
    if (bytes.length > size_limit(role))
        return too_large(role, path);
    buffer copy = {0};
    buffer_add(&copy, bytes);
    return input_from_buffer(role, path, &copy);
}

static input unread(input_role role, const char *path)
{
    fault cause;
    fault_from_failed_read(&cause, "cannot read the file");
    return input_unreadable(role, span_of(path), span_of(cause.message));
}

input input_from_file(input_role role, const char *path)
{
    buffer contents = {0};
    file_result result = file_read_all(path, size_limit(role), &contents);
    if (result == FILE_READ)
        return input_from_buffer(role, span_of(path), &contents);
    input in = result == FILE_TOO_LARGE ? too_large(role, span_of(path)) : unread(role, path);
    buffer_free(&contents);
    return in;
}

input input_start_stream(const char *path)
{
    enum { START_BYTES = 64 << 10 };
    buffer contents = {0};
    int descriptor = file_open(path);
    ptrdiff_t count = descriptor < 0 ? -1 : 1;
    while (count > 0 && contents.length < START_BYTES)
        count = file_read_some(descriptor, &contents, START_BYTES);
    input in = count < 0 ? unread(ROLE_DOCUMENT, path)
                         : input_from_buffer(ROLE_DOCUMENT, span_of(path), &contents);
    in.has_rest = count > 0;
    in.rest = descriptor;
    if (!in.has_rest)
        close_descriptor(&descriptor);
    buffer_free(&contents);
    return in;
}

void input_free(input *in)
{
    if (in->has_rest)
        close_descriptor(&in->rest);
    in->has_rest = false;
    buffer_free(&in->contents);
    arena_free(&in->strings);
}

const char *input_label(const input *in)
{
    return strcmp(in->path, "-") == 0 ? "<stdin>" : in->path;
}

const char *input_role_name(input_role role)
{
    static const char *const names[] = {
        [ROLE_DOCUMENT] = "document", [ROLE_POLICY] = "policy",     [ROLE_PARENT] = "parent",
        [ROLE_SCHEMA] = "schema",     [ROLE_BASELINE] = "baseline", [ROLE_REFERENCE] = "reference",
    };
    return names[role];
}
