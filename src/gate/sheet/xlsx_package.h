/* The zip archive that a workbook is, and the XML parts in it. */
#pragma once

#include "base/hash_map.h"
#include "formats/xml.h"
#include "gate/sheet/zip_archive.h"

typedef struct {
    zip_directory directory;
    zip_stream stream;
    hash_map parts; /* by name, in lower case */
    size_t unpacked, most_unpacked;
    bool has_zip64_entries;
    buffer chunk;
    fault *error;
} xlsx_package;

/* Whatever this returns, the caller ends with package_close(). */
bool package_open(xlsx_package *package, span bytes, arena *scratch, fault *error);
void package_close(xlsx_package *package);

bool package_has(xlsx_package *package, span part);

/* An error in the XML or the archive is given the part's name. */
bool package_read(xlsx_package *package, span part, const xml_visitor *visitor);

/* Counts toward the limit on the unpacked size. */
bool package_spend(xlsx_package *package, size_t bytes);
