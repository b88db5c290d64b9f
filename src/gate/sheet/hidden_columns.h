/* A hidden column that stands in for one which a reader sees under a heading that is not known. */
#pragma once

#include "gate/sheet/layout.h"

/* Refuses a table whose required numbers or dates were found by their heading in a hidden column,
 * while figures that are in sight go unread. */
bool hidden_columns_check(const table_layout *layout, arena *pool, fault *error);
