/* The parts of a page that come from a tally. */
#pragma once

#include "gate/report/tally.h"

void html_add_grade_badge(buffer *out, grade level);

/* How many findings there are of each grade. */
void html_add_tiles(buffer *out, const size_t *counts);

/* What is not ok, grouped by rule, worst first. */
void html_add_findings(buffer *out, const rule_tally *tally);

/* Every rule with its result. */
void html_add_scorecard(buffer *out, const rule_tally *tally);
