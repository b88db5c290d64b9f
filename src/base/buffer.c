#include "base/buffer.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>

enum { SMALLEST_CAPACITY = 256 };

bool buffer_reserve(buffer *out, size_t extra)
{
    if (extra < out->capacity - out->length)
        return true;
    if (out->failed || extra > SIZE_MAX / 4 || out->capacity > SIZE_MAX / 4) {
        out->failed = true;
        return false;
    }
    size_t capacity = out->capacity ? out->capacity * 2 : SMALLEST_CAPACITY;
    if (capacity <= out->length + extra)
        capacity = out->length + extra + 1;
    char *bytes = memory_resize(out->bytes, capacity);
    if (!bytes) {
        out->failed = true;
        return false;
    }
    out->bytes = bytes;
    out->capacity = capacity;
    return true;
}

void buffer_add_count(buffer *out, size_t count)
{
    char digits[20];
    char *end = digits + sizeof digits;
    char *first = end;
    do {
        *--first = (char)('0' + count % 10);
        count /= 10;
    } while (count);
    buffer_add(out, span_between(first, end));
}

void buffer_repeat(buffer *out, char byte, size_t count)
{
    if (buffer_reserve(out, count)) {
        memset(out->bytes + out->length, byte, count);
        out->length += count;
    }
}

void buffer_vprintf(buffer *out, const char *format, va_list arguments)
{
    size_t needed = 0;
    while (buffer_reserve(out, needed)) {
        size_t room = out->capacity - out->length;
        va_list attempt;
        va_copy(attempt, arguments);
        int length = vsnprintf(out->bytes + out->length, room, format, attempt);
        va_end(attempt);
        if (length < 0) {
            out->failed = true;
            return;
        }
        needed = (size_t)length;
        if (needed < room) {
            out->length += needed;
            return;
        }
    }
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
}

const char *buffer_string(buffer *in)
{
    if (!in->bytes)
        return "";
    in->bytes[in->length] = '\0';
    return in->bytes;
}

void buffer_drop_start(buffer *out, size_t count)
{
    out->length -= count;
    if (count)
        memmove(out->bytes, out->bytes + count, out->length);
}

void buffer_free(buffer *out)
{
    memory_free(out->bytes);
    *out = (buffer){0};
}
