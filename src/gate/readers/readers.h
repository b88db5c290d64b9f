/* The kinds of file that a document may be, each with its reader.
 *
 * readers.c has the one table of them. The names that --input-format takes, the help texts, the
 * errors and the fuzz targets all come from it. CONTRIBUTING.md says how to add a row. */
#pragma once

#include "model/reading.h"

typedef struct input_format {
    const char *name;
    const char *description; /* for help texts, where the name does not say enough; may be NULL */

    /* Each list ends with NULL. The reader refuses files of the second kind, but gets them so that
     * it can say what to export instead. */
    const char *extensions[3], *near_extensions[4];

    /* Whether a file with one of those extensions is of this format. It is needed only where a
     * later row has the same extension. */
    bool (*recognises)(span bytes);

    format_family family;

    /* Fills in `result`, which lives in `pool` and may point into `bytes`. It is NULL for JSON
     * Lines, where each line is a document of its own. */
    bool (*read)(span bytes, read_options options, arena *pool, reading *result, fault *error);

    /* For a sheet: its cells, before a mapping gives them a meaning. Returns NULL on an error. */
    const struct workbook *(*read_cells)(span bytes, read_options options, arena *pool,
                                         fault *error);

    bool is_yaml_stream;  /* it may hold several documents, though `read` takes only one */
    bool is_binary;       /* it has no lines that a report could quote */
    bool may_hold_fences; /* in any other format, a Markdown fence is a model's slip */
    bool has_own_shape; /* the reader decides the tree's keys, so a writer need not be told them */
    bool holds_diff;    /* its tree has the `files` of a change to code */
} input_format;

/* The table ends with a row that has no name. Its first row is the default, JSON. */
extern const input_format input_formats[];

static inline bool input_format_has_lines(const input_format *format)
{
    return !format->read;
}

/* The name in that row. NULL after the last. */
const char *input_format_at(size_t index);

/* NULL if no format has this name. */
const input_format *input_format_named(span name);

/* The same for a name that a user typed. The error lists the choices. */
const input_format *input_format_choose(const char *name, fault *error);

/* The first row of `formats` that has the extension of `path` and does not disown `bytes`, or else
 * the last that has it. NULL if there is none. */
const input_format *input_format_find(const input_format *formats, const char *path, span bytes);

/* Whether the extension of `name` is one that a reader reads. */
bool input_format_reads_name(const char *name);

/* How an input is read: as was asked for, or else as its role or its name says, or else as JSON. */
const input_format *input_format_of(const input *in);
