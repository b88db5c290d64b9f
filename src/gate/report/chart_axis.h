/* The time axis of a schedule. Times are seconds since the start of 0001-01-01. */
#pragma once

#include "gate/report/charts.h"

typedef struct {
    int64_t first, last;
} time_axis;

/* The axis of a chart with no dates. It is too short to have a label. */
#define AXIS_OF_NO_DATES ((time_axis){0, 1})

/* Returns an axis with a margin, so that the first and the last bar do not touch the edges. */
time_axis axis_around(int64_t earliest, int64_t latest);

/* Where a time falls on the axis, in hundredths of a per cent. A time outside it is put at its
 * edge. */
int64_t axis_place(time_axis axis, int64_t time);

/* These add the labels of the axis, and a CSS gradient that draws a line at each. */
void axis_add_labels(buffer *out, time_axis axis);
void axis_add_grid(buffer *out, time_axis axis);
