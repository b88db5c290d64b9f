#include "progress.h"

#include "base/environment.h"
#include "base/system/clock.h"
#include "base/system/file.h"

#include <unistd.h>

enum { FIRST_AFTER_MS = 300, EVERY_MS = 100 };

progress progress_start(const console *io, size_t total)
{
    const char *terminal = environment_get(io->environment, "TERM");
    return (progress){
        .total = total,
        .is_wanted =
            total > 1 && terminal && strcmp(terminal, "dumb") != 0 && isatty(io->err.descriptor),
        .next_update = clock_milliseconds() + FIRST_AFTER_MS,
    };
}

/* The cursor waits at the start of the count, so a report that comes early overwrites it. */
void progress_flush(progress *self, console *io, size_t done)
{
    bool is_due = self->is_wanted && clock_milliseconds() >= self->next_update;
    bool is_disturbed = self->is_shown && (io->err.pending.length || isatty(io->out.descriptor));
    if (self->is_shown && (is_due || is_disturbed || done == self->total))
        file_write_all(io->err.descriptor, SPAN("\x1b[K"));
    console_flush(io);
    if (!(is_due || is_disturbed) || done == self->total)
        return;
    buffer_printf(&io->err.pending, "%zu of %zu documents\r", done, self->total);
    output_flush(&io->err);
    self->is_shown = true;
    self->next_update = clock_milliseconds() + EVERY_MS;
}
