#include "gate/sheet/xlsx_package.h"

#include "base/limits.h"
#include "base/text.h"

enum { CHUNK_BYTES = 256 << 10, LONGEST_NAME = 512 };

/* The key of a part's name. Programs differ in the case of names, and in which way their slashes
 * lean. */
static span folded_name(span name, char room[static LONGEST_NAME])
{
    size_t length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    for (size_t i = 0; i < length; i++)
        room[i] = (char)(name.bytes[i] == '\\' ? '/' : ascii_lower(name.bytes[i]));
    return (span){room, length};
}

static bool index_part(xlsx_package *package)
{
    char room[LONGEST_NAME];
    zip_entry *entry = arena_alloc(package->parts.pool, sizeof *entry);
    if (!entry)
        return fault_out_of_memory(package->error);
    if (!zip_take_entry(&package->directory, entry))
        return zip_refuse_damaged(package->error);
    package->has_zip64_entries |= entry->is_zip64;
    span name = folded_name(entry->name, room);
    const void **slot = hash_map_slot(&package->parts, name);
    if (!slot)
        return fault_out_of_memory(package->error);
    if (*slot)
        return fault_set(package->error, "the workbook is damaged: it holds %s twice",
                         text_quote(name).text);
    *slot = entry;
    return true;
}

/* Says why a file has no zip directory, as far as its first bytes tell. */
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
        .most_unpacked = (size_t)(most < LIMIT_DOCUMENT_BYTES ? most : LIMIT_DOCUMENT_BYTES),
        .error = error,
    };
    if (!hash_map_init(&package->parts, scratch, 0) ||
        !buffer_reserve(&package->chunk, CHUNK_BYTES))
        return fault_out_of_memory(error);
    if (!zip_find_directory(bytes, &package->directory))
        return refuse_unopened(bytes, error);
    while (zip_has_entry(&package->directory))
        if (!index_part(package))
            return false;
    return zip_was_whole(&package->directory) || zip_refuse_damaged(error);
}

void package_close(xlsx_package *package)
{
    buffer_free(&package->chunk);
}

static const zip_entry *find_part(xlsx_package *package, span part)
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

static bool next_chunk(void *source, span *chunk)
{
    xlsx_package *package = source;
    return zip_read(&package->stream, &package->chunk, chunk, package->error);
}

static bool read_entry(xlsx_package *package, const zip_entry *entry, const xml_visitor *visitor)
{
    if (!entry)
        return fault_set(package->error, "the workbook is damaged: this part is missing");
    if (!package_spend(package, entry->size < SIZE_MAX ? (size_t)entry->size : SIZE_MAX))
        return false;
    bool ok = zip_open(&package->stream, &package->directory, *entry, package->error) &&
              xml_read(visitor, next_chunk, package, package->error);
    zip_close(&package->stream);
    return ok;
}

bool package_read(xlsx_package *package, span part, const xml_visitor *visitor)
{
    if (read_entry(package, find_part(package, part), visitor))
        return true;
    package->error->at = (position){0};
    return fault_add_context(package->error, "%s", text_show(part).text);
}
