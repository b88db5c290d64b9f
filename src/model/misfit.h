/* Misfits: values of the wrong type on a selector's way, such as an object where `tasks[]` asks for
 * a list. A walk picks nothing beneath one, so unless it is reported it switches a rule off. */
#pragma once

#include "model/selector.h"

typedef struct {
    const value *node;
    const trail *where;
    bool wants_list; /* or else an object */
} misfit;

/* Called for each misfit. Returns false to stop the search. */
typedef bool (*misfit_visitor)(const misfit *found, void *context);

/* Visits the misfits between `node`, which `where` leads to, and what `scope` picks from it. Null
 * stands for absence, and is no misfit. Returns false if the visitor stopped it. */
bool misfits_find(const selector *scope, const value *node, const trail *where,
                  misfit_visitor visit, void *context);

/* The same for a field that selector_get() did not find: the one misfit, or NULL. */
const value *misfit_before_field(const selector *field, const value *node);

/* Adds "tasks is an object, not a list". */
void misfit_add_words(buffer *out, const misfit *found);
