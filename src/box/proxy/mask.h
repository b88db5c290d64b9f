/* Takes a key out of a reply as it streams past, since some services repeat what they were sent. */
#pragma once

#include "base/buffer.h"

/* The state of one stream. The caller sets `key`, which may be empty, leaves `held` zeroed, and
 * frees that at the end. */
typedef struct {
    span key;
    buffer held; /* the end of what came so far, if the key starts with it */
} key_mask;

/* Adds `bytes` with a star for each byte of the key, so that lengths stay as they were. */
void mask_add(key_mask *mask, span bytes, buffer *out);

/* Adds what was held back, at the end of the stream. */
void mask_finish(key_mask *mask, buffer *out);
