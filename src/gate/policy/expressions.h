/* Compiles the expressions and templates in a policy file, with errors that point at the very
 * character in that file. */
#pragma once

#include "gate/expr/expr.h"
#include "model/settings.h"

/* These compile `written`, which errors call `name`. If it is NULL, they succeed and leave
 * `*compiled` alone. */
bool settings_expression(settings_reader *in, const char *name, const value *written,
                         const expr **compiled);
bool settings_template(settings_reader *in, const char *name, const value *written,
                       const expr_template **compiled);
