/* YAML, with the types of YAML 1.2's core schema: `no`, `on` and dates stay text.
 *
 * yaml_documents.c cuts a file into documents, and yaml_parser.c parses each with libyaml.
 * yaml_scalar.c gives values their types, and yaml_merge.c applies merge keys. */
#pragma once

#include "formats/yaml_parser.h"

#define SECOND_DOCUMENT "a second document starts here, where only one can be used"

/* Reads `result->source`, which must hold one document. Its text is UTF-8 and followed by a NUL. */
bool yaml_read(errata_set *met, arena *pool, reading *result, fault *error);

/* A file that may hold several documents. */
typedef struct {
    span rest; /* from the next document on, or empty */
    uint32_t lines_passed;
    yaml_account account;
} yaml_stream;

/* Starts on `text`, which is UTF-8 and followed by a NUL. The first read is an error if it holds no
 * document. */
yaml_stream yaml_stream_start(span text, errata_set *met);

/* Reads the next document, which points into the text. After an error, the one after it can still
 * be read. */
bool yaml_stream_read(yaml_stream *in, arena *pool, reading *result, fault *error);
