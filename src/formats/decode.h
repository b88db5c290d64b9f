/* Bytes to UTF-8, in the encoding that the user named. Nothing is guessed. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <iconv.h>

/* Converts many pieces of one file, such as its lines or fields. */
typedef struct {
    const char *encoding;
    iconv_t converter;
    buffer text;
} decoder;

/* Fails for an unknown encoding. After success, the caller ends with decoder_close(). */
bool decoder_open(decoder *self, const char *encoding, fault *error);
void decoder_close(decoder *self);

/* "UTF-16" if `bytes` start with its byte order mark, as PowerShell writes it; or else NULL. */
const char *encoding_of_mark(span bytes);

/* Refuses a name that is no encoding here. */
bool encoding_check(const char *encoding, fault *error);

/* Converts `bytes`. The result lives in `pool` and is followed by a NUL. An error's position is
 * within `bytes`. */
bool decoder_run(decoder *self, span bytes, arena *pool, span *text, fault *error);

/* Converts a whole file. With no `encoding` it must be UTF-8, and is not copied. */
bool decode_text(span bytes, const char *encoding, arena *pool, span *text, fault *error);
