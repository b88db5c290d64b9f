/* A model's reply: Markdown with exactly one piece of JSON, or block of YAML, outside its
 * reasoning. If it has neither, one table will do.
 *
 * reply_scan.c passes over the text once and lists the candidates for the answer. It is helped by
 * reply_fence.c, reply_tags.c, reply_prose.c, reply_table.c and reply_json.c. reply_reader.c then
 * chooses one and parses it, or says why it cannot. */
#pragma once

#include "model/reading.h"

/* What expressions see as the `format` of such a table. It is that of the sheet which it is most
 * like, so that no rule which a policy has for sheets passes over it. */
#define TABLE_REPLY_FORMAT "csv"

/* Where a reply's answer is, if it is a table. */
typedef struct {
    span lines;      /* from the header to the last row; no bytes if the answer is no table */
    uint32_t line;   /* of the header */
    bool ends_reply; /* not even a line end follows it */
} reply_table;

/* Whether the text is sure to be words alone: it has no table, and nothing that is or tries to be
 * JSON or YAML, wherever that stands. `text` is as below. */
bool reply_is_prose(span text);

/* Reads the answer into `result`, or if it is a table only finds it, as `table`. `text` is UTF-8
 * and followed by a NUL. Errata are noted in `met`, which may be NULL. */
bool reply_read(span text, errata_set *met, arena *pool, reading *result, reply_table *table,
                fault *error);
