/* A model's reply: bare JSON, or Markdown with exactly one fenced block of JSON or YAML. */
#pragma once

#include "model/reading.h"

/* `text` is UTF-8 and followed by a NUL. */
bool reply_read(span text, arena *pool, reading *result, fault *error);
