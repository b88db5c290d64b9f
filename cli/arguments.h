/* Parsing a subcommand's words by its table of options. */
#pragma once

#include "base/date.h"
#include "command.h"

/* Fills `given` from `words`, which end with NULL. Options and operands may come in any order, and
 * `--` ends the options. getopt() is not used because it keeps global state, and takes
 * abbreviations that any new flag could break. */
bool arguments_parse(const command *chosen, char **words, arena *pool, arguments *given,
                     fault *error);

bool is_help_flag(const char *word);

/* Reads the value of --as-of. If `typed` is NULL, it succeeds and leaves `as_of` marked as
 * invalid. */
bool arguments_read_as_of(const char *typed, moment *as_of, fault *error);
