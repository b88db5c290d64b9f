/* [policy] closed_vars: a policy that extends this one cannot set a var in vain.
 *
 * A contract's vars fix what a draft could choose in its own favour. If a misspelt `dedline`
 * loaded, its author would rely on a deadline that nothing checks. */
#pragma once

#include "gate/expr/expr.h"
#include "model/settings.h"

/* Refuses a var of `own` that is of another kind than its parent's, such as text for a list. */
bool closed_vars_check_kinds(settings_reader *in, const value *parent, const value *own);

/* Refuses a var that a child adds and no expression reads. Call it once every expression has been
 * compiled, with `notes_vars` set. */
bool closed_vars_check(settings_reader *in, const value *root);
