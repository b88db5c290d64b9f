/* A model's reply: Markdown with exactly one piece of JSON, or block of YAML, outside its
 * reasoning. */
#pragma once

#include "model/reading.h"

/* `text` is UTF-8 and followed by a NUL. Errata are noted in `met`, which may be NULL. */
bool reply_read(span text, errata_set *met, arena *pool, reading *result, fault *error);
