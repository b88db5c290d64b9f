#include "gate/checks/checks.h"

#include "model/show.h"

void add_field_names(buffer *out, field_list fields, const char *separator)
{
    listing names = {.out = out, .separator = separator};
    for (size_t i = 0; i < fields.count; i++)
        if (listing_next(&names))
            buffer_add_string(out, fields.each[i].name);
    listing_finish(&names);
}
