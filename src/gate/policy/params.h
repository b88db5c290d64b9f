/* Makes the parameters that a policy gives ready for a check or an auditor. */
#pragma once

#include "base/suggest.h"
#include "model/param.h"
#include "model/settings.h"

/* True if `specs` has the parameter that `hint` is about. Offers the others to `hint`. */
bool params_know(const param_spec *specs, suggestion *hint);

/* Compiles the parameters in `given`, which is a table or NULL, into an array in the order of
 * `specs`, which may be NULL too. A required parameter that is missing is blamed on `owner`. Keys
 * that `specs` does not name are left for the caller to judge. Returns NULL on an error. */
param *params_compile(settings_reader *in, const param_spec *specs, const value *given,
                      const value *owner);

bool params_compile_scope(settings_reader *in, const param_spec *spec, const value *given,
                          selector *scope);

/* Names a type for a message, as in "a number" or "a list of field names". */
const char *param_type_name(param_type type);
