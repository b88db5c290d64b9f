/* Guards against a hidden column that stands in for one that a person sees. The hidden one has the
 * heading that the policy knows, so it would be judged while other figures are on the screen. */
#pragma once

#include "gate/sheet/layout.h"

/* Refuses a table whose required numbers or dates were found by their heading in a hidden column,
 * while figures that are in sight go unread. */
bool hidden_columns_check(const table_layout *layout, arena *pool, fault *error);
