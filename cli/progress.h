/* A count of the documents that are done, on the terminal's last line, for a batch that takes
 * long. */
#pragma once

#include "command.h"

#include <stdint.h>

typedef struct {
    size_t total;
    bool is_wanted, is_shown;
    int64_t next_update; /* in milliseconds */
} progress;

progress progress_start(const console *io, size_t total);

/* Flushes the console, and keeps the count beneath what that prints. After the last document the
 * count is erased. */
void progress_flush(progress *self, console *io, size_t done);
