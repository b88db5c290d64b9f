/* The bytes that a verdict rests on. They come from disk, from a bundled policy or from a trace,
 * and nothing after this point can tell which. That is what makes replay the same code. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* What names a policy that is compiled in, in place of a file. */
#define BUNDLED_PREFIX "builtin:"

/* What an input is for. A parent is a policy that another extends. */
typedef enum {
    ROLE_DOCUMENT,
    ROLE_POLICY,
    ROLE_PARENT,
    ROLE_SCHEMA,
    ROLE_BASELINE,
    ROLE_REFERENCE
} input_role;

/* One input, with what the user said about how to read it. */
typedef struct {
    input_role role;
    const char *path; /* as the user gave it; "-" is standard input */

    /* How the user asked for it to be read. These are borrowed, and each may be NULL. */
    const struct input_format *format;
    const char *encoding, *project;
    const char *baseline_project; /* of a document: the project to take as its baseline */
    const char *sheet;
    const char *const *columns; /* each is FIELD=HEADING, and NULL ends them */

    buffer contents;        /* followed by a NUL */
    const char *unreadable; /* if set, why there are no contents */
    arena strings;          /* holds `path` and `unreadable` */

    bool has_rest; /* `contents` is only the start of a stream */
    int rest;      /* the descriptor at which that stream goes on */
} input;

/* All the inputs of one judgement. */
typedef struct {
    const input *policy;
    const struct attachment *attachments; /* the first of the files that the policy names */
    const input *baseline;                /* may be NULL */
    const input *document;
    const struct reference_set *references; /* may be NULL */
} input_set;

/* These make an input, which the caller ends with input_free(). The second copies `bytes`, and the
 * third takes over the buffer. None can fail: an input that could not be had is marked unreadable,
 * and is then reported and traced like any other fault. */
input input_from_file(input_role role, const char *path);
input input_from_bytes(input_role role, span path, span bytes);
input input_from_buffer(input_role role, span path, buffer *taken);
input input_unreadable(input_role role, span path, span reason);

/* Reads only the start of a document, for JSON Lines that nothing needs whole. Such a document has
 * no limit of size. */
input input_start_stream(const char *path);

void input_free(input *in);

static inline span input_bytes(const input *in)
{
    return buffer_span(&in->contents);
}

/* The path as messages show it. */
const char *input_label(const input *in);

/* Whether it is data to judge, or to judge by, and not part of a policy. */
static inline bool role_is_data(input_role role)
{
    return role == ROLE_DOCUMENT || role == ROLE_BASELINE || role == ROLE_REFERENCE;
}

const char *input_role_name(input_role role);
