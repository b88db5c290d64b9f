/* Buffers: bytes that grow. A zeroed buffer is empty and ready. Running out of memory sets
 * `failed`, which stays set, so a caller can append freely and check once. */
#pragma once

#include "base/macros.h"
#include "base/span.h"

#include <stdarg.h>

typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} buffer;

/* Makes room for `extra` more bytes and a NUL. */
bool buffer_reserve(buffer *out, size_t extra);

static inline void buffer_add(buffer *out, span text)
{
    bool fits = out->bytes && text.length < out->capacity - out->length;
    if (text.length && (fits || buffer_reserve(out, text.length))) {
        memcpy(out->bytes + out->length, text.bytes, text.length);
        out->length += text.length;
    }
}

static inline void buffer_add_string(buffer *out, const char *string)
{
    buffer_add(out, span_of(string));
}

static inline void buffer_add_byte(buffer *out, char byte)
{
    buffer_add(out, (span){&byte, 1});
}

/* Adds a count in decimal digits. */
void buffer_add_count(buffer *out, size_t count);
void buffer_repeat(buffer *out, char byte, size_t count);
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(buffer *out, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static inline span buffer_span(const buffer *in)
{
    return in->bytes ? (span){in->bytes, in->length} : (span){"", 0};
}

/* The contents, ended by a NUL. Valid until the next change. */
const char *buffer_string(buffer *in);

/* Empties the buffer. It keeps its memory, and `failed`. */
static inline void buffer_clear(buffer *out)
{
    out->length = 0;
}

/* Removes the first `count` bytes, which must be there, and keeps the memory. */
void buffer_drop_start(buffer *out, size_t count);

void buffer_free(buffer *out);
