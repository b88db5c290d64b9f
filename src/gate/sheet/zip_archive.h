/* A zip archive in memory, in the plain form or any zip64 form. minizip is not used, since the
 * version that many systems have misreads the zip64 fields of an entry. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct {
    span bytes;   /* from where the archive's offsets count */
    span entries; /* what is left of the directory */
    uint64_t stated_count, count;
} zip_directory;

typedef struct {
    span name;
    uint64_t size, packed_size, offset;
    uint32_t checksum, method;
    bool is_zip64;
} zip_entry;

/* These return false if the archive is damaged. Take entries while it has any, and then ask whether
 * they were as many as it says. */
bool zip_find_directory(span bytes, zip_directory *directory);
bool zip_take_entry(zip_directory *directory, zip_entry *entry);
bool zip_was_whole(const zip_directory *directory);

bool zip_has_entry(const zip_directory *directory);

/* One entry that is being unpacked. It starts zeroed, and ends with zip_close(). */
typedef struct {
    z_stream inflater;
    span packed;
    zip_entry entry;
    uint64_t size;
    uint32_t checksum;
    bool is_inflating, has_ended;
} zip_stream;

bool zip_open(zip_stream *stream, const zip_directory *directory, zip_entry entry, fault *error);

/* Gives the next bytes, for which it uses the capacity of `room`, and none at the end. It never
 * gives more than the entry's stated size. */
bool zip_read(zip_stream *stream, buffer *room, span *chunk, fault *error);
void zip_close(zip_stream *stream);

/* Returns false. */
bool zip_refuse_damaged(fault *error);
