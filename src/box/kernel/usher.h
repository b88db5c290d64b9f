/* What the supervisor of a lasting box sends to the usher, to have a command started. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The descriptors that come with it. The first three become the command's standard ones. The last
 * is the command's own line to the supervisor: one packet on it holds the errand's texts, as a
 * descriptor; each later one holds an int, a signal to pass on; and its end kills the command. It
 * is answered with a notice when the command is over. */
enum { ERRAND_INPUT, ERRAND_OUTPUT, ERRAND_ERRORS, ERRAND_LINE, ERRAND_DESCRIPTORS };

typedef struct {
    size_t seconds; /* 0 for no limit */
    bool has_terminal;
} usher_errand;
