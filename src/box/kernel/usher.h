/* What the supervisor of a lasting box sends to the usher, to have a command started. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The descriptors that come with an errand. The first three become the command's standard ones. The
 * last is the command's line, a socket between its minder and the supervisor. The first packet on
 * it hands over a file with the folder and the words. Each later one holds an int, a signal to pass
 * on, and closing it kills the command. The minder answers with a notice when the command is
 * over. */
enum { ERRAND_INPUT, ERRAND_OUTPUT, ERRAND_ERRORS, ERRAND_LINE, ERRAND_DESCRIPTORS };

typedef struct {
    size_t seconds; /* 0 for no limit */
    bool has_terminal;
} usher_errand;
