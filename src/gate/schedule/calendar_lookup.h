/* Finds the entry of a document's `calendars` that an expression names. */
#pragma once

#include "gate/expr/datum.h"

/* Finds the one entry whose id, or else whose name, is `word`, which is text or a number. The run
 * keeps an index of the entries. Returns false with the run's error set. */
bool calendar_look_up(expr_run *run, const datum *word, datum *found);
