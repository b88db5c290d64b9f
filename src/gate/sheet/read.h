/* From a CSV file or a workbook to the tree. */
#pragma once

#include "gate/sheet/mapping.h"
#include "model/reading.h"

/* The result lives in `pool`, and points into the input and the mapping. */
bool table_read(const input *source, const char *encoding, const table_mapping *mapping,
                arena *pool, reading *result, fault *error);
