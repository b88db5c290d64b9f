/* The documents that the operands of `validate` stand for: a file for itself, and a folder for
 * every file in it, at any depth, that has a reader's extension. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/limits.h"

typedef struct {
    const char *path;
    const char *refusal; /* if set, the error that `path` gives in place of documents */
} listed_document;

/* Why a file in a folder is not judged. document_list_add_left_out() has the words for each. */
typedef enum {
    LEFT_OUT_UNKNOWN,
    LEFT_OUT_NOTES,
    LEFT_OUT_HIDDEN,
    LEFT_OUT_LINK,
    LEFT_OUT_SPECIAL,
    LEFT_OUT_OWN,
    LEFT_OUT_KINDS,
} left_out_kind;

/* The documents found so far, and the files left out. The caller sets `is_own` and `context`, and
 * zeroes the rest. */
typedef struct {
    /* Whether the command itself reads or writes this file as something other than a document. */
    bool (*is_own)(const void *context, const char *path);
    const void *context;

    buffer documents;                /* of listed_document */
    buffer left_out[LEFT_OUT_KINDS]; /* of listed_document too */
    bool has_folder;
    arena pool;
    bool failed; /* memory ran out */
} document_list;

bool path_is_folder(const char *path);

/* Adds the documents that one operand stands for. `operand` is borrowed.
 *
 * A folder's files are added in the order of the bytes of their paths. A link to a file is read,
 * but a link to a folder is not followed, so there are no loops. A folder that cannot be listed, or
 * that holds no document, is added with a refusal, so that it can never pass.
 *
 * A Markdown file may be a model's reply or somebody's notes. It is left out as notes if it is a
 * README, or if the folder has documents of other formats and none of its Markdown holds data.
 * Otherwise a file with no data is a reply that went wrong, and is judged. */
void document_list_add(document_list *list, const char *operand);

static inline size_t document_list_count(const document_list *list)
{
    return list->documents.length / sizeof(listed_document);
}

static inline const listed_document *document_list_each(const document_list *list)
{
    return (const listed_document *)list->documents.bytes;
}

/* Says which entries of the folders are not judged, and why. Adds nothing if there are none. */
void document_list_add_left_out(buffer *out, const document_list *list);

void document_list_free(document_list *list);
