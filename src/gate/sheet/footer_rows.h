/* The rows at the foot of a bill, which people lay out more freely than its lines. */
#pragma once

#include "base/decimal.h"
#include "gate/sheet/layout.h"

/* The label of a row such as "Overhead 10%", if it stands next to the amount and not under the
 * descriptions. Otherwise NULL. */
const cell *footer_stray_name(const table_layout *layout, const sheet_row *row);

/* Whether a row such as "Tax rate" has a percentage in place of an amount. That is the rate of the
 * row below it. */
bool footer_states_rate(const table_layout *layout, const sheet_row *row, decimal *percent);

/* Reads the percentage that a cell shows, in its text or by its format. Returns false if it shows
 * none, or is NULL. */
bool footer_percent_of(const cell *in, decimal *percent);
