/* A finding's measure in a few characters, for the cell of a table. */
#pragma once

#include "model/finding.h"

/* "5.83%", or "0.912". */
void measure_add_figure(buffer *out, const finding_measure *measure);

/* "at most 5%", "at least 0.95" or "10% to 20%". */
void measure_add_limit(buffer *out, const finding_measure *measure);

/* Whether its figure lies further than the other's toward missing their limit. */
bool measure_is_worse(const finding_measure *measure, const finding_measure *other);
