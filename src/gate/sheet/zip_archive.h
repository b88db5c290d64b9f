/* Reads a zip archive that is in memory, in the plain form or any zip64 form. zlib does the
 * inflating. Only what a workbook needs is supported: no encryption, and no archive of several
 * files. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define ZLIB_CONST
#include <zlib.h>

/* The list of entries at the end of an archive, while it is being read. */
typedef struct {
    span bytes;                   /* the archive, less anything that stands before it */
    span entries;                 /* what is left of the directory */
    uint64_t stated_count, count; /* the entries that it says it has, and those taken */
} zip_directory;

/* One file in the archive, as the directory describes it. */
typedef struct {
    span name;
    uint64_t size, packed_size, offset;
    uint32_t checksum, method;
    bool is_zip64;
} zip_entry;

/* These three return false if the archive is damaged. Find the directory, take entries while
 * zip_has_entry() holds, and then ask whether they were as many as it says. */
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

/* Gives the entry's next bytes as `chunk`, which is empty at the end. It uses the capacity of
 * `room`. An entry that outgrows its stated size, or has the wrong checksum, is refused. */
bool zip_read(zip_stream *stream, buffer *room, span *chunk, fault *error);
void zip_close(zip_stream *stream);

/* Sets the error that the archive cannot be unpacked, and returns false. */
bool zip_refuse_damaged(fault *error);
