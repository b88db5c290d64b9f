/* What the files behind vetbox.h share. */
#pragma once

#include "gate/validate/loaded_policy.h"
#include "vetbox.h"

struct vetbox_policy {
    loaded_policy loaded;
};

const registry *registry_or_builtin(const vetbox_registry *given);

/* Fill `error` unless it is NULL, and return NULL. `file` may be NULL. */
void *api_fail(vetbox_error *error, const char *file, const fault *cause);
void *api_refuse(vetbox_error *error, const char *message);

static inline const vetbox_value *api_value(const value *node)
{
    return (const vetbox_value *)node;
}
