/* The files that a policy names: the policies that it extends, and schemas.
 *
 * A policy asks for each once, and always in the same order. So whoever keeps them in that order,
 * as a trace does, can load the policy again with no file system. */
#pragma once

#include "model/input.h"

/* One such file. */
typedef struct attachment {
    struct attachment *next;
    const char *name; /* relative to the first policy's folder, so the same wherever that is */
    input source;
} attachment;

/* The files that one policy has asked for. Set `fetch` and `context`, and end with
 * attachments_free(). */
typedef struct {
    /* Gets a file: from disk, or in replay from the trace. */
    input (*fetch)(void *context, input_role role, const char *name);
    void *context;
    attachment *first, *last;
    size_t count, bytes;
    arena pool;
} attachment_set;

/* Resolves the file name `written`, which stands in the file called `origin` ("" for the first
 * policy). Returns NULL if it is no file name. */
const char *attachment_name(const char *origin, span written, arena *pool, fault *error);

/* Returns the file of this name, and fetches it if it is new. Returns NULL if it cannot be had. The
 * set keeps it even then, with the reason. */
const attachment *attachments_open(attachment_set *set, input_role role, const char *name,
                                   fault *error);

void attachments_free(attachment_set *set);

/* Moves the error's position, which is in the file called `name`, into its message. */
bool attachment_blame(const char *name, fault *error);
