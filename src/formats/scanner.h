/* This folder turns text into the tree of model/value.h, and trees into text. Start with the
 * scanner, below, which the parsers of JSON, TOML and YAML share: a place in the source, and the
 * ways to refuse it. json_reader.c is the simplest of them.
 *
 * Each format's files start with its name, and its *_reader.h or *_writer.h is the way in. A reply
 * is a model's Markdown with an answer in it. xml.h gives records and no tree, builder.h makes a
 * tree for code that parses none, and decode.h converts other encodings to UTF-8. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* A source that is being parsed. */
typedef struct {
    span source; /* followed by a NUL, so looking one byte past any other byte is safe */
    const char *at, *end;
    uint32_t lines_before; /* the lines above it, if the source is part of a file */
    arena *pool;
    fault *error;
    buffer unescaped;         /* a text or a number that has to be respelt */
    buffer gathered;          /* the children of every list and object that is still open */
    value recent_objects[16]; /* by their count of members, to share keys with */
} scanner;

/* Refuses what is not UTF-8, and steps over a byte-order mark. Whatever this returns, the
 * caller ends with scanner_free(). */
bool scanner_start(scanner *in, span source, arena *pool, fault *error);
void scanner_free(scanner *in);

static inline size_t scanner_offset(const scanner *in, const char *at)
{
    return (size_t)(at - in->source.bytes);
}

/* Steps over the next byte if it is `expected`. This is a branch, and not a sum, so that the
 * processor can run on to the bytes after it before this one has been compared. */
static inline bool scanner_take(scanner *in, char expected)
{
    if (*in->at != expected)
        return false;
    in->at++;
    return true;
}

static inline bool scanner_sees(const scanner *in, const char *word)
{
    return strncmp(in->at, word, strlen(word)) == 0;
}

bool scanner_take_word(scanner *in, const char *word);

/* Makes a number or text of the `unescaped` bytes, which came from `start`. */
bool scanner_keep_unescaped(scanner *in, value_kind kind, const char *start, value *result);

/* Adds an item, a key or a member to the innermost list or object that is open. */
static inline void scanner_gather(scanner *in, const value *child)
{
    buffer_add(&in->gathered, (span){(const char *)child, sizeof *child});
}

/* Gathers a child that the caller then writes in place, before it gathers another. That is quicker
 * than copying a value whose halves were only just stored. Returns NULL when memory runs out. */
static inline value *scanner_gather_blank(scanner *in)
{
    buffer *all = &in->gathered;
    if (all->capacity - all->length <= sizeof(value) && !buffer_reserve(all, sizeof(value))) {
        fault_out_of_memory(in->error);
        return NULL;
    }
    all->length += sizeof(value);
    return (value *)(all->bytes + all->length) - 1;
}

/* Fills `container` with what was gathered since `gathered` had the length `mark`. */
bool scanner_close(scanner *in, value *container, size_t mark);

/* The same for an object whose keys are not known to differ. It may get an earlier one's keys. */
bool scanner_close_unchecked_object(scanner *in, value *object, size_t mark);

/* Refuses an exponent, whose digits start at `digits`, if it is too long. */
bool scanner_check_exponent(scanner *in, const char *digits);

/* These set the error, and return false. */
bool scanner_fail(scanner *in, const char *at, const char *format, ...) PRINTF_LIKE(3);
bool scanner_expected(scanner *in, const char *expected, const char *advice);
bool scanner_fail_repeated(scanner *in, repeated_key repeat);
bool scanner_fail_too_deep(scanner *in);
bool scanner_fail_not_finite(scanner *in, const char *at, span word);
