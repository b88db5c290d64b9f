/* This folder is a parser for POSIX shell with the common bash forms. It runs nothing, and expands
 * only braces, on request. Start at shell_parse() below, and tree.h, which is what it makes.
 *
 * It descends from lists.c and compound.c, through conditions.c and redirects.c, to words.c,
 * expansions.c and escapes.c. scanner.c looks at the text for them all, and parser.h declares what
 * they share. braces.h stands apart. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "box/shell/tree.h"

/* Parses `line` into a list of commands. The tree lives in `pool` and borrows `line`. On failure
 * `script` still holds the commands that were complete before the fault, since a shell may run
 * those before it notices. */
bool shell_parse(span line, arena *pool, shell_command **script, fault *error);
