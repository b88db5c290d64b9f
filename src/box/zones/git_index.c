/* An index is a header, the entries, some extensions and a hash of all that. An entry is the file's
 * status, its object's id, two or four bytes of flags and its name. Up to version 3 the name is
 * padded with NULs; in version 4 it is spelt as a change to the name before it. */
#include "box/zones/git_index.h"

#include "base/pieces.h"

#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

enum { HEADER_BYTES = 12, VERSION_AT = 7, STATUS_BYTES = 40, FLAG_BYTES = 2, ALIGNMENT = 8 };

/* Each is a bit of the first byte of its flags. */
enum { HAS_MORE_FLAGS = 0x40, SKIP_WORKTREE = 0x40 };

typedef struct {
    span rest;
    size_t id_bytes;
    bool has_short_names;
    buffer name;
} index_reader;

typedef struct {
    span start; /* up to the end of the first flags */
    char more_flags[FLAG_BYTES];
    span spelling; /* of the name, with one NUL */
} index_entry;

static bool take_bytes(span *rest, size_t count, span *taken)
{
    if (count > rest->length)
        return false;
    *taken = (span){rest->bytes, count};
    *rest = span_after(*rest, count);
    return true;
}

static size_t number_at(const char *bytes)
{
    size_t number = 0;
    for (size_t i = 0; i < 4; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return number;
}

/* In version 4, reads how many bytes to drop from the end of the name before, and drops them. */
static bool shorten_name(index_reader *in)
{
    size_t dropped = 0;
    for (span byte; dropped <= in->name.length && take_bytes(&in->rest, 1, &byte); dropped++) {
        dropped = dropped << 7 | ((unsigned char)byte.bytes[0] & 0x7f);
        if ((unsigned char)byte.bytes[0] & 0x80)
            continue;
        if (dropped > in->name.length)
            break;
        in->name.length -= dropped;
        return true;
    }
    return false;
}

static size_t padding_after(size_t length)
{
    return (ALIGNMENT - length % ALIGNMENT) % ALIGNMENT;
}

static bool take_entry(index_reader *in, index_entry *entry)
{
    span part = {"\0\0", FLAG_BYTES};
    if (!take_bytes(&in->rest, STATUS_BYTES + in->id_bytes + FLAG_BYTES, &entry->start) ||
        (entry->start.bytes[entry->start.length - FLAG_BYTES] & HAS_MORE_FLAGS &&
         !take_bytes(&in->rest, FLAG_BYTES, &part)))
        return false;
    memcpy(entry->more_flags, part.bytes, FLAG_BYTES);
    const char *spelling = in->rest.bytes;
    if (!in->has_short_names)
        buffer_clear(&in->name);
    if ((in->has_short_names && !shorten_name(in)) ||
        !take_bytes(&in->rest, strnlen(in->rest.bytes, in->rest.length) + 1, &part))
        return false;
    buffer_add(&in->name, (span){part.bytes, part.length - 1});
    entry->spelling = span_between(spelling, in->rest.bytes);
    return in->has_short_names ||
           take_bytes(&in->rest, padding_after((size_t)(in->rest.bytes - entry->start.bytes)),
                      &part);
}

static void add_entry(buffer *out, const index_entry *entry, bool is_padded)
{
    size_t before = out->length;
    bool has_more = entry->more_flags[0] || entry->more_flags[1];
    const char *flags = entry->start.bytes + entry->start.length - FLAG_BYTES;
    buffer_add(out, span_between(entry->start.bytes, flags));
    buffer_add_byte(out, (char)((flags[0] & ~HAS_MORE_FLAGS) | (has_more ? HAS_MORE_FLAGS : 0)));
    buffer_add_byte(out, flags[1]);
    buffer_add(out, (span){entry->more_flags, has_more ? FLAG_BYTES : 0});
    buffer_add(out, entry->spelling);
    buffer_repeat(out, '\0', is_padded ? padding_after(out->length - before) : 0);
}

/* Takes the extensions, and copies all but the two that hold the offsets of entries, which may have
 * moved. Git does without those. */
static bool take_extensions(index_reader *in, buffer *copy)
{
    while (in->rest.length > in->id_bytes) {
        span header;
        span body;
        if (!take_bytes(&in->rest, 8, &header) ||
            !take_bytes(&in->rest, number_at(header.bytes + 4), &body) ||
            span_starts_with(header, SPAN("link")))
            return false;
        if (copy && !span_is_among((span){header.bytes, 4}, "EOIE IEOT"))
            buffer_add(copy, span_between(header.bytes, in->rest.bytes));
    }
    return in->rest.length == in->id_bytes;
}

#if NETTLE_VERSION_MAJOR >= 4
#define FINISH_HASH(finish, state, size, into) finish(state, into)
#else
#define FINISH_HASH(finish, state, size, into) finish(state, size, into)
#endif

static void add_hash(buffer *out, size_t id_bytes)
{
    uint8_t hash[SHA256_DIGEST_SIZE];
    const uint8_t *bytes = (const uint8_t *)buffer_span(out).bytes;
    if (id_bytes == SHA1_DIGEST_SIZE) {
        struct sha1_ctx state;
        sha1_init(&state);
        sha1_update(&state, out->length, bytes);
        FINISH_HASH(sha1_digest, &state, id_bytes, hash);
    } else {
        struct sha256_ctx state;
        sha256_init(&state);
        sha256_update(&state, out->length, bytes);
        FINISH_HASH(sha256_digest, &state, id_bytes, hash);
    }
    buffer_add(out, (span){(const char *)hash, id_bytes});
}

static bool take_all(span index, size_t id_bytes, git_index_visitor visit, void *context,
                     buffer *copy)
{
    index_reader in = {span_after(index, HEADER_BYTES), id_bytes,
                       .has_short_names = index.bytes[VERSION_AT] == 4};
    bool ok = true;
    for (size_t left = number_at(index.bytes + 8); ok && left; left--) {
        index_entry entry;
        ok = take_entry(&in, &entry) && !in.name.failed;
        if (!ok || !visit)
            continue;
        bool is_skipped = entry.more_flags[0] & SKIP_WORKTREE;
        if (visit(context, buffer_string(&in.name), is_skipped) != is_skipped)
            entry.more_flags[0] ^= SKIP_WORKTREE;
        if (copy)
            add_entry(copy, &entry, !in.has_short_names);
    }
    buffer_free(&in.name);
    return ok && take_extensions(&in, copy);
}

/* The index does not say how long an id is, but only the right length leads to its very end. */
bool git_index_visit(span index, git_index_visitor visit, void *context, buffer *copy)
{
    size_t version = index.length > HEADER_BYTES ? number_at(index.bytes + 4) : 0;
    if (!span_starts_with(index, SPAN("DIRC")) || version < 2 || version > 4)
        return false;
    size_t id_bytes = SHA1_DIGEST_SIZE;
    if (!take_all(index, id_bytes, NULL, NULL, NULL)) {
        id_bytes = SHA256_DIGEST_SIZE;
        if (!take_all(index, id_bytes, NULL, NULL, NULL))
            return false;
    }
    if (!copy)
        return take_all(index, id_bytes, visit, context, NULL);
    /* Version 2 has no room for the second flags. Git goes back to it when none is set. */
    buffer_add(copy, (span){index.bytes, VERSION_AT});
    buffer_add_byte(copy, version == 4 ? 4 : 3);
    buffer_add(copy, (span){index.bytes + VERSION_AT + 1, HEADER_BYTES - VERSION_AT - 1});
    if (!take_all(index, id_bytes, visit, context, copy))
        return false;
    add_hash(copy, id_bytes);
    return !copy->failed;
}
