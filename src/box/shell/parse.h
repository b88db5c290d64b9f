/* A parser for POSIX shell with the common bash forms. It runs and expands nothing. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "box/shell/tree.h"

/* The tree lives in `pool` and borrows `line`. On failure `script` still holds the commands that
 * were complete before the fault, since a shell may run those before it notices. */
bool shell_parse(span line, arena *pool, shell_command **script, fault *error);
