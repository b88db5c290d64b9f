/* This folder has what knows nothing of vetbox. Start with `span`, below, in which all text is
 * passed, and then error.h, which is how every function fails. The rest is:
 *
 * - Memory: arena.h, buffer.h, hash_map.h and names.h, all over memory.h.
 * - Text: ascii.h, pieces.h, text.h, position.h, suggest.h and regex.h.
 * - Numbers and time: decimal.h, date.h, civil.h and readable.h, and digest.h for SHA-256.
 * - Bounds: limits.h has every limit on input, and stack.h the stack that follows from them.
 *
 * system/ has the clock, files, threads and processes. */
#pragma once

#include "base/ascii.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Borrowed bytes. A span may hold NULs and need not end in one. */
typedef struct {
    const char *bytes;
    size_t length;
} span;

#define SPAN(literal) ((span){"" literal, sizeof(literal) - 1})

static inline span span_of(const char *string)
{
    return (span){string, strlen(string)};
}

static inline span span_between(const char *start, const char *end)
{
    return (span){start, (size_t)(end - start)};
}

/* Compares the first and the last `width` bytes, which overlap in a span under twice that long. */
static inline bool same_ends(span a, span b, size_t width)
{
    size_t last = a.length - width;
    return memcmp(a.bytes, b.bytes, width) == 0 &&
           memcmp(a.bytes + last, b.bytes + last, width) == 0;
}

/* Whether two spans have the same bytes. Keys and ids are short, so those are compared at a fixed
 * width, which needs no call. */
static inline bool span_equals(span a, span b)
{
    if (a.length != b.length)
        return false;
    if (a.length >= 8)
        return a.length <= 16 ? same_ends(a, b, 8) : memcmp(a.bytes, b.bytes, a.length) == 0;
    if (a.length >= 4)
        return same_ends(a, b, 4);
    return a.length >= 2 ? same_ends(a, b, 2) : a.length == 0 || a.bytes[0] == b.bytes[0];
}

static inline bool span_is(span text, const char *string)
{
    return span_equals(text, span_of(string));
}

static inline bool span_equals_ignoring_case(span a, span b)
{
    for (size_t i = 0; a.length == b.length && i < a.length; i++)
        if (ascii_lower(a.bytes[i]) != ascii_lower(b.bytes[i]))
            return false;
    return a.length == b.length;
}

static inline bool span_starts_with(span text, span prefix)
{
    return text.length >= prefix.length && span_equals((span){text.bytes, prefix.length}, prefix);
}

static inline bool span_ends_with(span text, span ending)
{
    return text.length >= ending.length &&
           span_equals((span){text.bytes + text.length - ending.length, ending.length}, ending);
}

/* A total order for searching, shorter first. It is not alphabetical. */
static inline int span_compare(span a, span b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return a.length ? memcmp(a.bytes, b.bytes, a.length) : 0;
}
