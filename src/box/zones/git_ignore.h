/* What git in the box ignores, beyond the repository's own rules. */
#pragma once

#include "box/zones/plan.h"

/* Adds the rules of the caller's global ignore file. `chosen` is the value of core.excludesFile in
 * the caller's settings, or NULL. */
void git_ignore_add_callers(const plan *reach, const char *chosen, buffer *rules);

/* Adds a rule for each hidden path of a finished plan that lies in the work tree at `top`. Git
 * cannot read what covers such a path, and `git add -A` would stop there. */
void git_ignore_add_hidden(const plan *reach, const char *top, buffer *rules);

/* Adds `path` as a pattern that matches nothing else. No pattern can hold the end of a line, so
 * that becomes a question mark. */
void git_add_literal_pattern(buffer *out, const char *path);
