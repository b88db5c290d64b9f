/* What `vetbox schedule` and `vetbox compare` do, for the command, the library and the MCP server:
 * read the inputs, ask gate/engine or gate/compare, and keep the answer for printing.
 *
 * Start with this header. comparison_page.c draws a comparison as HTML, and fill.h is `vetbox
 * schedule --fill`. */
#pragma once

#include "base/system/output.h"
#include "gate/engine/computed.h"
#include "gate/validate/document.h"

/* A recomputed schedule, or a comparison of two. It starts zeroed. Whatever happens, end with
 * review_free(), and keep the inputs until then. */
typedef struct {
    const input *at_fault; /* after a failure: the input that the error is about */

    /* The rest is private. */
    document_reader readers[2];
    reading documents[2];
    const computed_schedule *computed; /* NULL in a comparison */
    value changes, slip;
    bool is_same_project;
    arena pool;
} review;

/* Recomputes an export of P6 or MS Project. */
bool review_schedule(review *self, const input *document, fault *error);

/* Compares two updates of a schedule. `settings` say how to read a sheet, and may be NULL. So may
 * `old`, if `new` names a baseline's project in its own file. */
bool review_changes(review *self, const input *old, const input *new,
                    const input_settings *settings, fault *error);

/* False if a schedule's figures differ or cannot be assessed. A comparison judges nothing. */
bool review_agrees(const review *self);

/* Add the answer, with at most `most_listed` of each sort of thing. JSON that was cut has
 * `truncated`. It has no line end. */
void review_add_text(buffer *out, const review *self, size_t most_listed);
void review_add_json(buffer *out, review *self, size_t most_listed);

/* The formats of a comparison, by the names that --format takes. NULL after the last. */
typedef enum { COMPARISON_AS_TEXT, COMPARISON_AS_JSON, COMPARISON_AS_HTML } comparison_format;
const char *comparison_format_at(size_t index);

/* Writes the answer. Only text stops at `most_listed` changes of each kind, and only a comparison
 * can be written as HTML. */
void review_write(output *out, review *self, comparison_format format, size_t most_listed);

void review_free(review *self);
