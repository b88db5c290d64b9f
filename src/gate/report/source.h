/* Where a finding stands in its file. */
#pragma once

#include "model/finding.h"

/* A line, or of a long one the part around the value. */
typedef struct {
    span text;         /* empty if the file has no lines to show, as a workbook has none */
    size_t start, end; /* of the value, in bytes of `text` */
    bool is_cut_before, is_cut_after;
} source_line;

source_line source_line_of(const finding *item);

/* How many characters to mark at the finding's position; at least one. */
size_t source_width_of(const finding *item);

/* Adds the path from the current folder to the file that a finding is in, as CI services want it. A
 * path in a diff is taken as it stands, since it starts at the top of the repository. `document`
 * serves if the finding names no file. */
void source_add_path_of(buffer *out, const finding *item, const input *document);
