/* An index over a list that is searched again and again. It changes no result: wherever a search
 * through the list might meet an error, the index declines to answer. */
#pragma once

#include "gate/expr/tree.h"

typedef struct lookup lookup;

#define LOOKUP_END SIZE_MAX

/* Gives the index over `list` for `node`, which is a loop or an `in`, and builds it at the first
 * use. Sets `index` to NULL where the list must be searched item by item. */
bool lookup_for(expr_run *run, const expr *node, const datum *list, const lookup **index);

/* Whether there is an index, and its keys are of the kind of `wanted`. */
bool lookup_can_answer(const lookup *index, const datum *wanted);

/* These give the places of the items whose key is `wanted`, in order, and then LOOKUP_END. */
bool lookup_first(expr_run *run, const lookup *index, const datum *wanted, size_t *place);
size_t lookup_next(const lookup *index, size_t place);
