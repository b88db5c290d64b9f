/* The page of `vetbox compare --format html`: how the finish moved and why, and then every change
 * by its kind. It has the frame and the look of a report. */
#pragma once

#include "base/system/output.h"
#include "model/input.h"
#include "model/value.h"

/* One of the two schedules. */
typedef struct {
    const input *file;
    const value *root;
} compared_update;

typedef struct {
    compared_update earlier, later;
    const value *changes, *slip; /* as gate/compare gives them */
    bool is_same_project;
} comparison_source;

void comparison_write_page(output *out, const comparison_source *source);

/* Adds the page that is shown in place of a comparison, after an error in the file called
 * `name`. */
void comparison_add_error_page(buffer *out, const char *name, const fault *error);
