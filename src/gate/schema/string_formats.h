/* The values of `format` that are asserted. Dates and times are those of RFC 3339. */
#pragma once

#include "gate/schema/tree.h"

struct string_format {
    const char *name;
    const char *description;
    bool (*holds)(span text);
};

/* NULL for one that is only an annotation. */
const string_format *string_format_named(const value *name);
