#include "api/handles.h"

#include "gate/policy/builtins.h"

#include <stdio.h>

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
