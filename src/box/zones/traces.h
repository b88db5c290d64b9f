/* A trace holds its policy and the documents that were judged, so whoever reads one reads those
 * too, hidden or not. That is why no agent sees the folders in which vetbox keeps traces. */
#pragma once

#include "box/zones/plan.h"

#define USUAL_TRACES OWN_FOLDER "/traces"

/* Hides the configured folder, and the usual one at the top of the project and of each grant. */
void traces_add_to_plan(plan *reach);

/* Makes the configured folder, since a gated run may write there while this box is open, and a name
 * that is absent cannot be covered. */
void traces_make_folder(const plan *reach);
