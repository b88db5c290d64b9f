/* From an input to the documents that it holds: one, or in JSON Lines and YAML any number. */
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

    /* Nothing at all is a valid TOML file, but from an agent it means that the work was not done.
     */
    bool takes_blank;
    moment as_of; /* for the formulas of a workbook; it need not be valid */

    errata_set errata; /* those met while reading */
    arena pool, document_pool;
    json_lines lines;
    yaml_stream yaml;
    bool has_started;
} document_reader;

/* The readers of a document and of its baseline. `baseline` may be NULL. Then a baseline's project
 * is looked for in the document's own file, and if none is named the second reader has no `source`.
 */
document_reader document_reader_of(const input *document, const input *baseline,
                                   const input_settings *settings);
document_reader document_reader_of_baseline(const input *document, const input *baseline,
                                            const input_settings *settings);

/* True at least once, since an input with nothing in it is an error to report. */
bool document_reader_has_next(document_reader *in);

/* The result lasts until the next call. After an error, the reader can still go on. */
bool document_reader_next(document_reader *in, reading *result, fault *error);

/* For an input that must hold exactly one. */
bool document_reader_only(document_reader *in, reading *result, fault *error);

/* For a caller that takes JSON Lines apart itself: sets `lines.rest`. */
bool document_reader_open_lines(document_reader *in, fault *error);

/* Returns false. */
bool document_refuse_empty(fault *error);

void document_reader_free(document_reader *in);
