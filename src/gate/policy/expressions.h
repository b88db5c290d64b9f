/* Expressions in a policy, with errors that point at the very character. */
#pragma once

#include "gate/expr/expr.h"
#include "model/settings.h"

/* `written` is called `name` in errors. If it is NULL, these leave the result alone. */
bool settings_expression(settings_reader *in, const char *name, const value *written,
                         const expr **compiled);
bool settings_template(settings_reader *in, const char *name, const value *written,
                       const expr_template **compiled);
