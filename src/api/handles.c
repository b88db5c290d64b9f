#include "api/handles.h"

#include "base/memory.h"
#include "base/stack.h"
#include "gate/policy/builtins.h"

#include <stdio.h>

_Static_assert(VETBOX_STACK_BYTES == LIMIT_STACK_BYTES && VETBOX_LIMIT_DEPTH == LIMIT_DEPTH &&
                   VETBOX_LIMIT_DOCUMENT_BYTES == LIMIT_DOCUMENT_BYTES,
               "the header states the limits that hold");

const char *vetbox_version_get(void)
{
    return VETBOX_VERSION;
}

const registry *registry_or_builtin(const vetbox_registry *given)
{
    return given ? given : &builtin_registry;
}

void *api_refuse(vetbox_error *error, const char *message)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", message);
    return NULL;
}

void *api_fail(vetbox_error *error, const char *file, const fault *cause)
{
    if (!error || !file)
        return api_refuse(error, cause->message);
    char where[32] = "";
    if (cause->at.line)
        snprintf(where, sizeof where, ":%u:%u", cause->at.line, cause->at.column);
    span name = text_prefix(span_of(file), 240);
    snprintf(error->message, sizeof error->message, "%.*s%s: %s", (int)name.length, name.bytes,
             where, cause->message);
    return NULL;
}

bool api_give_bytes(buffer *text, vetbox_bytes *result, vetbox_error *error)
{
    buffer_add_byte(text, '\0');
    if (text->failed) {
        buffer_free(text);
        return api_refuse(error, OUT_OF_MEMORY);
    }
    *result = (vetbox_bytes){text->bytes, text->length - 1};
    *text = (buffer){0};
    return true;
}

bool api_give_both(buffer *text, vetbox_bytes *text_result, buffer *json, vetbox_bytes *json_result,
                   vetbox_error *error)
{
    if (!api_give_bytes(text, text_result, error)) {
        buffer_free(json);
        return false;
    }
    if (api_give_bytes(json, json_result, error))
        return true;
    vetbox_bytes_free(text_result);
    return false;
}

void vetbox_bytes_free(vetbox_bytes *result)
{
    if (!result)
        return;
    memory_free(result->bytes);
    *result = (vetbox_bytes){0};
}

input api_read_input(input_role role, const vetbox_input *given)
{
    return given->bytes
               ? input_from_bytes(role, span_of(given->name), (span){given->bytes, given->length})
               : shelf_take(NULL, role, given->name);
}

static span find_input(const file_shelf *shelf, const char *name)
{
    for (const vetbox_input *each = ((const input_shelf *)shelf)->files; each && each->name; each++)
        if (strcmp(each->name, name) == 0)
            return (span){each->bytes, each->length};
    return (span){0};
}

input_shelf api_shelf(const vetbox_input *files)
{
    return (input_shelf){{find_input}, files};
}
