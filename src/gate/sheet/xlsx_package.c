#include "gate/sheet/xlsx_package.h"

#include "base/limits.h"
#include "base/text.h"

#include <unzip.h>

enum { CHUNK_BYTES = 256 << 10, LONGEST_NAME = 512 };

typedef struct {
    unz64_file_pos where;
    uint64_t size;
} part_entry;

/* These let minizip read the bytes that are in memory. */
static voidpf open_bytes(voidpf package, const void *name, int mode)
{
    (void)name, (void)mode;
    return package;
}

static uLong read_bytes(voidpf package, voidpf stream, void *into, uLong wanted)
{
    (void)stream;
    xlsx_package *in = package;
    size_t left = in->bytes.length - in->cursor;
    size_t count = wanted < left ? wanted : left;
    memcpy(into, in->bytes.bytes + in->cursor, count);
    in->cursor += count;
    return count;
}

static ZPOS64_T tell_bytes(voidpf package, voidpf stream)
{
    (void)stream;
    return ((xlsx_package *)package)->cursor;
}

static long seek_bytes(voidpf package, voidpf stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    xlsx_package *in = package;
    if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_END ? in->bytes.length : in->cursor;
    if (offset > in->bytes.length)
        return -1;
    in->cursor = (size_t)offset;
    return 0;
}

static int do_nothing(voidpf package, voidpf stream)
{
    (void)package, (void)stream;
    return 0;
}

/* Programs differ in the case of names, and in which way their slashes lean. */
static span folded_name(span name, char room[static LONGEST_NAME])
{
    size_t length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    for (size_t i = 0; i < length; i++)
        room[i] = (char)(name.bytes[i] == '\\' ? '/' : ascii_lower(name.bytes[i]));
    return (span){room, length};
}

static bool refuse_damaged(fault *error)
{
    return fault_set(error, "the workbook is damaged: its zip archive cannot be unpacked");
}

static bool index_part(xlsx_package *package)
{
    char name[LONGEST_NAME + 1] = {0};
    unz_file_info64 details;
    part_entry *entry = arena_alloc(package->parts.pool, sizeof *entry);
    if (!entry)
        return fault_out_of_memory(package->error);
    if (unzGetCurrentFileInfo64(package->archive, &details, name, LONGEST_NAME, NULL, 0, NULL, 0) ||
        unzGetFilePos64(package->archive, &entry->where))
        return refuse_damaged(package->error);
    entry->size = details.uncompressed_size;
    const void **slot = hash_map_slot(&package->parts, folded_name(span_of(name), name));
    if (!slot)
        return fault_out_of_memory(package->error);
    if (*slot)
        return fault_set(package->error, "the workbook is damaged: it holds %s twice",
                         text_quote(span_of(name)).text);
    *slot = entry;
    return true;
}

static bool refuse_unopened(span bytes, fault *error)
{
    if (span_starts_with(bytes, SPAN("\xd0\xcf\x11\xe0")))
        return fault_set(error, "this is an old .xls workbook, or one with a password; save it as "
                                ".xlsx without a password, or as CSV");
    if (span_starts_with(bytes, SPAN("PK")))
        return fault_set(error,
                         "the input is truncated or damaged: the directory at the end of its "
                         "zip archive cannot be read");
    return fault_set(error,
                     "this is not an .xlsx workbook; if it is text, give --input-format csv");
}

bool package_open(xlsx_package *package, span bytes, arena *scratch, fault *error)
{
    uint64_t most = (uint64_t)bytes.length * LIMIT_UNPACKED_RATIO;
    most = most > LIMIT_UNPACKED_BYTES ? most : LIMIT_UNPACKED_BYTES;
    *package = (xlsx_package){
        .bytes = bytes,
        .most_unpacked = (size_t)(most < LIMIT_DOCUMENT_BYTES ? most : LIMIT_DOCUMENT_BYTES),
        .error = error,
    };
    if (!hash_map_init(&package->parts, scratch, 0) ||
        !buffer_reserve(&package->chunk, CHUNK_BYTES))
        return fault_out_of_memory(error);
    zlib_filefunc64_def in_memory = {open_bytes, read_bytes, NULL,       tell_bytes,
                                     seek_bytes, do_nothing, do_nothing, package};
    package->archive = unzOpen2_64("", &in_memory);
    if (!package->archive)
        return refuse_unopened(bytes, error);
    int step = unzGoToFirstFile(package->archive);
    for (; step == UNZ_OK; step = unzGoToNextFile(package->archive))
        if (!index_part(package))
            return false;
    return step == UNZ_END_OF_LIST_OF_FILE || refuse_damaged(error);
}

void package_close(xlsx_package *package)
{
    if (package->archive)
        unzClose(package->archive);
    buffer_free(&package->chunk);
}

static const part_entry *find_part(xlsx_package *package, span part)
{
    char room[LONGEST_NAME];
    return hash_map_get(&package->parts, folded_name(part, room));
}

bool package_has(xlsx_package *package, span part)
{
    return find_part(package, part) != NULL;
}

bool package_spend(xlsx_package *package, size_t bytes)
{
    if (bytes > package->most_unpacked - package->unpacked)
        return fault_set(package->error,
                         "the workbook unpacks to more than the limit for its size, %zu MiB; save "
                         "the sheet as CSV",
                         package->most_unpacked >> 20);
    package->unpacked += bytes;
    return true;
}

/* minizip stops at the size that the archive states, and checks the sum on closing. */
static bool next_chunk(void *source, span *chunk)
{
    xlsx_package *package = source;
    int count = unzReadCurrentFile(package->archive, package->chunk.bytes, CHUNK_BYTES);
    *chunk = (span){package->chunk.bytes, count > 0 ? (size_t)count : 0};
    return count > 0 || (count == 0 && unzCloseCurrentFile(package->archive) == UNZ_OK) ||
           refuse_damaged(package->error);
}

static bool read_entry(xlsx_package *package, const part_entry *entry, const xml_visitor *visitor)
{
    if (!entry)
        return fault_set(package->error, "the workbook is damaged: this part is missing");
    if (!package_spend(package, entry->size < SIZE_MAX ? (size_t)entry->size : SIZE_MAX))
        return false;
    if (unzGoToFilePos64(package->archive, &entry->where) || unzOpenCurrentFile(package->archive))
        return refuse_damaged(package->error);
    return xml_read(visitor, next_chunk, package, package->error);
}

bool package_read(xlsx_package *package, span part, const xml_visitor *visitor)
{
    if (read_entry(package, find_part(package, part), visitor))
        return true;
    package->error->at = (position){0};
    return fault_add_context(package->error, "%s", text_show(part).text);
}
