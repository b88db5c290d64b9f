/* The kinds of file that a document may be, each with its reader.
 *
 * readers.c has the one table of them. The names that --input-format takes, the help texts, the
 * errors and the fuzz targets all come from it. docs/internals/extending.md says how to add a row.
 *
 * Start with that table. read.h runs a reader on an input, flags.h applies what the user said about
 * it, and text_readers.c makes rows of the parsers in src/formats. */
#pragma once

#include "model/reading.h"

/* One row of the table. */
typedef struct input_format {
    const char *name;
    const char *description; /* for help texts, where the name does not say enough; may be NULL */

    /* The extensions of its files, and of related files that it refuses but gets so that it can say
     * what to export instead. Each list ends with NULL. */
    const char *extensions[3], *near_extensions[4];

    /* Whether a file with one of those extensions is of this format. It is needed only where a
     * later row has the same extension. */
    bool (*recognises)(span bytes);

    /* Whether such a file is something else, which is then treated as if its extension were
     * unknown. It may be NULL. */
    bool (*disowns)(span bytes);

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

/* Like input_format_named(), for a name that a user typed. The error lists the choices. */
const input_format *input_format_choose(const char *name, fault *error);

/* Chooses among the rows of `formats` that have the extension of `path` and do not disown `bytes`:
 * the first that recognises them, or else the last. NULL if there is none. */
const input_format *input_format_find(const input_format *formats, const char *path, span bytes);

/* Whether the extension of `name` is one that a reader reads. */
bool input_format_reads_name(const char *name);

/* How an input is read: as was asked for, or else as its role or its name says, or else as JSON. */
const input_format *input_format_of(const input *in);
