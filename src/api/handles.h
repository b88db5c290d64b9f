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

/* Hands `text` to the caller as `result`, or fails if memory ran out while it was written. Either
 * way, `text` is left empty. */
bool api_give_bytes(buffer *text, vetbox_bytes *result, vetbox_error *error);

/* The same for two, of which the caller gets both or neither. */
bool api_give_both(buffer *text, vetbox_bytes *text_result, buffer *json, vetbox_bytes *json_result,
                   vetbox_error *error);

vetbox_counts api_counts(finding_counts own);

/* The caller ends the result with input_free(). */
input api_read_input(input_role role, const vetbox_input *given);

/* A caller's list of files. It may be NULL, which stands for an empty one. */
typedef struct {
    file_shelf shelf;
    const vetbox_input *files;
} input_shelf;

input_shelf api_shelf(const vetbox_input *files);

static inline const vetbox_value *api_value(const value *node)
{
    return (const vetbox_value *)node;
}
