/* An index over a list that is searched again and again. It changes no result: wherever a search
 * through the list might meet an error, the index declines to answer. */
#pragma once

#include "gate/expr/tree.h"

typedef struct lookup lookup;

#define LOOKUP_END SIZE_MAX

/* `node` is a loop or an `in`. Sets `index` to NULL if it has none. */
bool lookup_for(expr_run *run, const expr *node, const datum *list, const lookup **index);

bool lookup_can_answer(const lookup *index, const datum *wanted);

/* The places of the items whose key is `wanted`, in order, and then LOOKUP_END. */
bool lookup_first(expr_run *run, const lookup *index, const datum *wanted, size_t *place);
size_t lookup_next(const lookup *index, size_t place);
