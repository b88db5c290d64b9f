/* The values of `format` that are checked: date, time and date-time as RFC 3339 has them, and uuid.
 * Any other, such as email or ipv4, is only an annotation. */
#pragma once

#include "gate/schema/tree.h"

struct string_format {
    const char *name;
    const char *description; /* it follows "is not" in a message */
    bool (*holds)(span text);
};

/* The format with this name, or NULL if it is not one that is checked. */
const string_format *string_format_named(const value *name);
