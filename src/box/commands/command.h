/* Whether an agent may run a command. This is advice: `python app.py` can do anything, and only
 * the box stops that. Nothing here ever runs what it inspects. */
#pragma once

#include "box/zones/access.h"

/* Judges a shell line that starts in `folder`, which must be resolved. If the line holds a blocked
 * command, that is the answer, whatever else is wrong with it. */
decision command_check_line(const plan *reach, const char *folder, span line);

/* The same for a program and its arguments, which end with NULL and which no shell expands. */
decision command_check_words(const plan *reach, const char *folder, const char *const *words);
