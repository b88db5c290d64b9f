/* The command line. Start at cli_main() here, then command.h, which says what a subcommand is.
 *
 * Each subcommand is a file of that name with a table of its options, except that lasting.c has
 * start, exec and stop, listing.c has ps and log, and schedule.c has compare too. arguments.c
 * parses a line by those tables, and help.c and generate*.c print help from them. keeper*.c is the
 * process behind a lasting box, and session*.c the process that the Python package steers. */
#pragma once

#include "model/registry.h"

/* Runs one command line, and returns its exit code. `words` lack the program's name and end with
 * NULL. `out` and `err` are the descriptors for standard output and standard error. */
int cli_main(char **words, const registry *known, int out, int err);
