/* The first screen of a document's section: whether it is good, and where to look. */
#pragma once

#include "gate/report/html_findings.h"

/* What there is to say against a pass, as in "Passes, with warnings"; or NULL if nothing. */
const char *summary_reservation(const rule_tally *tally, bool has_overdue);

/* Adds a sentence or two for the banner. */
void summary_add_reason(buffer *out, const rule_tally *tally, bool has_reservation);

/* Adds the key figures and where to look. `figures` is what figure_begin() and its kin have
 * written, and may be empty. */
void html_add_summary(buffer *out, const section_source *source, span figures);
