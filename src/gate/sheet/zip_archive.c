#include "gate/sheet/zip_archive.h"

#include "base/pieces.h"

#include <limits.h>

/* The length of the fixed part of each kind of record. */
enum {
    END_BYTES = 22,
    LOCATOR_BYTES = 20,
    END64_BYTES = 56,
    ENTRY_BYTES = 46,
    HEADER_BYTES = 30,
};

enum { LONGEST_COMMENT = 0xffff, ZIP64_FIELD = 1, STORED = 0, HAS_SIZES_AFTER_DATA = 8 };

/* The little-endian number of `width` bytes at an offset, which must lie inside the record. */
static uint64_t number_at(span record, size_t offset, size_t width)
{
    uint64_t number = 0;
    while (width--)
        number = number << 8 | (unsigned char)record.bytes[offset + width];
    return number;
}

static bool take_bytes(span *rest, uint64_t count, span *taken)
{
    if (count > rest->length)
        return false;
    *taken = (span){rest->bytes, (size_t)count};
    *rest = span_after(*rest, (size_t)count);
    return true;
}

static bool has_record(span bytes, uint64_t offset, span signature, size_t length)
{
    return offset <= bytes.length && length <= bytes.length - offset &&
           span_starts_with(span_after(bytes, (size_t)offset), signature);
}

/* Finds the record that ends an archive. It is searched for from the back, since a comment may
 * follow it. */
static bool find_end(span bytes, size_t *end)
{
    for (size_t back = END_BYTES; back <= bytes.length && back <= END_BYTES + LONGEST_COMMENT;
         back++) {
        *end = bytes.length - back;
        if (has_record(bytes, *end, SPAN("PK\5\6"), END_BYTES))
            return true;
    }
    return false;
}

/* Moves `*end` to the zip64 form of that record, if there is one. A locator gives its offset, but
 * that is too low if something stands before the archive, so it is also looked for just before the
 * locator. */
static bool find_zip64_end(span bytes, size_t *end)
{
    if (*end < LOCATOR_BYTES + END64_BYTES ||
        !has_record(bytes, *end - LOCATOR_BYTES, SPAN("PK\6\7"), LOCATOR_BYTES))
        return false;
    size_t located_at = *end - LOCATOR_BYTES;
    uint64_t offset = number_at(bytes, located_at + 8, 8);
    if (!has_record(bytes, offset, SPAN("PK\6\6"), END64_BYTES))
        offset = located_at - END64_BYTES;
    if (!has_record(bytes, offset, SPAN("PK\6\6"), END64_BYTES))
        return false;
    *end = (size_t)offset;
    return true;
}

bool zip_find_directory(span bytes, zip_directory *directory)
{
    size_t end;
    if (!find_end(bytes, &end))
        return false;
    bool is_zip64 = find_zip64_end(bytes, &end);
    span record = span_after(bytes, end);
    uint64_t disks = is_zip64 ? number_at(record, 16, 8) : number_at(record, 4, 4);
    uint64_t count = is_zip64 ? number_at(record, 32, 8) : number_at(record, 10, 2);
    uint64_t size = is_zip64 ? number_at(record, 40, 8) : number_at(record, 12, 4);
    uint64_t offset = is_zip64 ? number_at(record, 48, 8) : number_at(record, 16, 4);
    if (disks || size > end || offset > end - size)
        return false;
    *directory = (zip_directory){
        .bytes = span_after(bytes, (size_t)(end - size - offset)),
        .entries = {record.bytes - size, (size_t)size},
        .stated_count = count,
    };
    return true;
}

static span find_zip64_field(span extra)
{
    span head;
    span field;
    while (take_bytes(&extra, 4, &head) && take_bytes(&extra, number_at(head, 2, 2), &field))
        if (number_at(head, 0, 2) == ZIP64_FIELD)
            return field;
    return SPAN("");
}

/* Reads an entry's 64-bit sizes and offset from its zip64 field. That holds, in this order, only
 * those numbers that are all ones in the entry itself. */
static bool widen(zip_entry *entry, span field)
{
    uint64_t *numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        span wide;
        if (*numbers[i] != UINT32_MAX)
            continue;
        if (!take_bytes(&field, 8, &wide))
            return false;
        *numbers[i] = number_at(wide, 0, 8);
        entry->is_zip64 = true;
    }
    return true;
}

bool zip_has_entry(const zip_directory *directory)
{
    return span_starts_with(directory->entries, SPAN("PK\1\2"));
}

bool zip_take_entry(zip_directory *directory, zip_entry *entry)
{
    span *rest = &directory->entries;
    span fixed;
    span extra;
    span comment;
    if (!take_bytes(rest, ENTRY_BYTES, &fixed))
        return false;
    directory->count++;
    *entry = (zip_entry){
        .method = (uint32_t)number_at(fixed, 10, 2),
        .checksum = (uint32_t)number_at(fixed, 16, 4),
        .packed_size = number_at(fixed, 20, 4),
        .size = number_at(fixed, 24, 4),
        .offset = number_at(fixed, 42, 4),
    };
    return take_bytes(rest, number_at(fixed, 28, 2), &entry->name) &&
           take_bytes(rest, number_at(fixed, 30, 2), &extra) &&
           take_bytes(rest, number_at(fixed, 32, 2), &comment) &&
           widen(entry, find_zip64_field(extra));
}

bool zip_was_whole(const zip_directory *directory)
{
    return directory->count == directory->stated_count ||
           (directory->stated_count == UINT16_MAX && directory->count > UINT16_MAX);
}

bool zip_refuse_damaged(fault *error)
{
    return fault_set(error, "the workbook is damaged: its zip archive cannot be unpacked");
}

static bool is_same_size(uint64_t in_header, uint64_t in_directory)
{
    return in_header == in_directory || in_header == UINT32_MAX;
}

/* Whether the header before an entry's data says what the directory does. A program that goes by
 * the headers might otherwise unpack other bytes than vetbox judged. */
static bool header_agrees(span header, zip_entry entry)
{
    if (number_at(header, 8, 2) != entry.method || number_at(header, 26, 2) != entry.name.length)
        return false;
    return (number_at(header, 6, 2) & HAS_SIZES_AFTER_DATA) ||
           (number_at(header, 14, 4) == entry.checksum &&
            is_same_size(number_at(header, 18, 4), entry.packed_size) &&
            is_same_size(number_at(header, 22, 4), entry.size));
}

static bool find_packed(span bytes, zip_entry entry, span *packed)
{
    if (!has_record(bytes, entry.offset, SPAN("PK\3\4"), HEADER_BYTES))
        return false;
    span header = span_after(bytes, (size_t)entry.offset);
    span rest = span_after(header, HEADER_BYTES);
    span name_and_extra;
    return header_agrees(header, entry) &&
           take_bytes(&rest, entry.name.length + number_at(header, 28, 2), &name_and_extra) &&
           take_bytes(&rest, entry.packed_size, packed);
}

bool zip_open(zip_stream *stream, const zip_directory *directory, zip_entry entry, fault *error)
{
    *stream = (zip_stream){.entry = entry};
    if ((entry.method != STORED && entry.method != Z_DEFLATED) ||
        !find_packed(directory->bytes, entry, &stream->packed) || entry.packed_size > UINT_MAX)
        return zip_refuse_damaged(error);
    if (entry.method == STORED)
        return true;
    stream->inflater.next_in = (const Bytef *)stream->packed.bytes;
    stream->inflater.avail_in = (uInt)stream->packed.length;
    stream->is_inflating = inflateInit2(&stream->inflater, -MAX_WBITS) == Z_OK;
    return stream->is_inflating || fault_out_of_memory(error);
}

static bool inflate_some(zip_stream *stream, buffer *room, span *chunk, fault *error)
{
    stream->inflater.next_out = (Bytef *)room->bytes;
    stream->inflater.avail_out = (uInt)room->capacity;
    int step = inflate(&stream->inflater, Z_SYNC_FLUSH);
    *chunk = (span){room->bytes, room->capacity - stream->inflater.avail_out};
    stream->has_ended = step == Z_STREAM_END || stream->inflater.avail_out;
    if (step == Z_MEM_ERROR)
        return fault_out_of_memory(error);
    return step == Z_OK || step == Z_STREAM_END || step == Z_BUF_ERROR || zip_refuse_damaged(error);
}

bool zip_read(zip_stream *stream, buffer *room, span *chunk, fault *error)
{
    *chunk = SPAN("");
    if (!stream->is_inflating) {
        size_t left = stream->packed.length;
        take_bytes(&stream->packed, left < room->capacity ? left : room->capacity, chunk);
    } else if (!stream->has_ended && !inflate_some(stream, room, chunk, error)) {
        return false;
    }
    stream->size += chunk->length;
    stream->checksum =
        (uint32_t)crc32(stream->checksum, (const Bytef *)chunk->bytes, (uInt)chunk->length);
    bool is_sound = chunk->length ? stream->size <= stream->entry.size
                                  : stream->checksum == stream->entry.checksum;
    return is_sound || zip_refuse_damaged(error);
}

void zip_close(zip_stream *stream)
{
    if (stream->is_inflating)
        inflateEnd(&stream->inflater);
    stream->is_inflating = false;
}
