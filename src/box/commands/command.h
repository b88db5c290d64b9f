/* This folder decides whether an agent may run a command. That is advice: `python app.py` can do
 * anything, and only the box stops it. Nothing here ever runs what it inspects. Start at
 * command_check_line() below, and then walk.c.
 *
 * walk.c goes through the parsed line, words.c expands its words, and program.c hands each program
 * to the file that knows its arguments: tools.c and wrappers.c by their tables, or find.c, tar.c,
 * removal.c, shells.c, folders.c and functions.c. paths.c asks the zones about each path that they
 * find. inspector.h declares what they share. */
#pragma once

#include "box/zones/access.h"

/* Decides on a shell line that starts in `folder`, which must be resolved. If the line holds a
 * blocked command, that is the answer, whatever else is wrong with it. */
decision command_check_line(const plan *reach, const char *folder, span line);

/* The same for a program and its arguments, which end with NULL and which no shell expands. */
decision command_check_words(const plan *reach, const char *folder, const char *const *words);
