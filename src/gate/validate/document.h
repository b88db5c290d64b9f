/* A document reader turns one input into the documents that it holds. Most formats hold one, and
 * JSON Lines and YAML may hold any number. */
#pragma once

#include "formats/json_lines.h"
#include "formats/yaml_reader.h"
#include "gate/policy/input_settings.h"

/* Set `source` and `settings`, and `takes_blank` and `as_of` if need be. The rest starts
 * zeroed. End with document_reader_free(). */
typedef struct {
    const input *source;
    const input_settings *settings;
    const input *baseline_of; /* the document, if `source` is read as its baseline */
    bool holds_baseline;      /* `source` is a document, and one of its projects is the baseline */

    /* Whether an empty file is read like any other. It is valid TOML, but from an agent it means
     * that the work was not done, so by default it is an error. */
    bool takes_blank;
    moment as_of; /* for the formulas of a workbook; it need not be valid */

    errata_set errata; /* those met while reading */
    arena pool, document_pool;
    json_lines lines;
    yaml_stream yaml;
    bool has_started;
} document_reader;

/* These make the readers of a document and of its baseline. If `baseline` is NULL, the baseline may
 * be a project in the document's own file. If the user named no such project either, the second
 * reader has no `source`. */
document_reader document_reader_of(const input *document, const input *baseline,
                                   const input_settings *settings);
document_reader document_reader_of_baseline(const input *document, const input *baseline,
                                            const input_settings *settings);

/* Whether there is another document to read. This is true at least once, since an input with
 * nothing in it is an error to report. */
bool document_reader_has_next(document_reader *in);

/* Reads the next document, which lasts until the next call. After an error, the reader can still go
 * on to the one after. */
bool document_reader_next(document_reader *in, reading *result, fault *error);

/* Reads the document of an input that must hold exactly one. */
bool document_reader_only(document_reader *in, reading *result, fault *error);

/* Checks and decodes an input of JSON Lines, and sets `lines.rest` to its text. This is for a
 * caller that splits the lines itself. */
bool document_reader_open_lines(document_reader *in, fault *error);

/* Sets the error for an input with nothing in it, and returns false. */
bool document_refuse_empty(fault *error);

void document_reader_free(document_reader *in);
