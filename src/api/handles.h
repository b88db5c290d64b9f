/* This folder implements include/vetbox.h, by thin calls into the gate and the zones. Start with
 * this header, which has what its files share, and then report.c.
 *
 * Each file has one section of vetbox.h: policy.c, report.c with counts.c and glance.c, probe.c,
 * review.c, replay.c, registry.c with value.c for plugins, and sandbox.c. submission.h turns a
 * caller's document and options into the gate's terms. The two functions that run the command are
 * in cli/library*.c. vetbox.map lists the exported names. */
#pragma once

#include "gate/validate/loaded_policy.h"
#include "vetbox.h"

struct vetbox_policy {
    loaded_policy loaded;
};

const registry *registry_or_builtin(const vetbox_registry *given);

/* These fill `error` unless it is NULL, and return NULL, which also serves as false. The first puts
 * `file` and the fault's position before its message, unless `file` is NULL. */
void *api_fail(vetbox_error *error, const char *file, const fault *cause);
void *api_refuse(vetbox_error *error, const char *message);

/* Hands `text` to the caller as `result`, or fails if memory ran out while it was written. Either
 * way, `text` is left empty. */
bool api_give_bytes(buffer *text, vetbox_bytes *result, vetbox_error *error);

/* The same for a text and its JSON, of which the caller gets both or neither. */
bool api_give_both(buffer *text, vetbox_bytes *text_result, buffer *json, vetbox_bytes *json_result,
                   vetbox_error *error);

vetbox_counts api_counts(finding_counts own);

/* Copies the caller's bytes, or reads the file. The caller ends the result with input_free(). */
input api_read_input(input_role role, const vetbox_input *given);

/* A caller's list of files, as the shelf from which the gate takes those that a policy or a pin
 * names. `files` may be NULL, which stands for an empty list. */
typedef struct {
    file_shelf shelf;
    const vetbox_input *files;
} input_shelf;

input_shelf api_shelf(const vetbox_input *files);

static inline const vetbox_value *api_value(const value *node)
{
    return (const vetbox_value *)node;
}
