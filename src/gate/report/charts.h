/* Pictures of a document, in HTML with no script. Each is chosen by the document's shape, whatever
 * the policy's domain, and adds nothing if that is another. */
#pragma once

#include "gate/report/rows.h"

typedef struct {
    const value *root;
    const row_index *rows;
    bool is_brief; /* it is one of several on the page */
    arena *scratch;
} chart_source;

/* Running out of memory marks `out` as failed. */
void chart_add_schedule(buffer *out, const chart_source *source);
void chart_add_budget(buffer *out, const chart_source *source);
void chart_add_audit(buffer *out, const chart_source *source);

/* The class that colours something of this grade. */
const char *grade_class(grade level);

/* Adds a share given in hundredths of a per cent. The C library would follow the locale. */
static inline void chart_add_percent(buffer *out, int64_t hundredths)
{
    buffer_printf(out, "%d.%02d%%", (int)(hundredths / 100), (int)(hundredths % 100));
}

enum { WHOLE = 10000 };
