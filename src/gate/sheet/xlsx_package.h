/* The zip archive that a workbook is, and the XML parts in it. */
#pragma once

#include "base/hash_map.h"
#include "formats/xml.h"
#include "gate/sheet/zip_archive.h"

/* An open workbook file. It counts what is unpacked, so that a small file cannot grow without
 * limit. */
typedef struct {
    zip_directory directory;
    zip_stream stream;
    hash_map parts; /* by name, in lower case */
    size_t unpacked, most_unpacked;
    bool has_zip64_entries;
    buffer chunk;
    fault *error;
} xlsx_package;

/* Reads the list of parts. Whatever this returns, the caller ends with package_close(). */
bool package_open(xlsx_package *package, span bytes, arena *scratch, fault *error);
void package_close(xlsx_package *package);

bool package_has(xlsx_package *package, span part);

/* Unpacks a part and gives its XML to the visitor. An error gets the part's name before it. */
bool package_read(xlsx_package *package, span part, const xml_visitor *visitor);

/* Counts bytes toward the limit on the unpacked size. Returns false, with the error set, past
 * it. */
bool package_spend(xlsx_package *package, size_t bytes);
