/* Printing errors, and flushing a subcommand's two streams. command.h declares these. */
#include "command.h"

#include "base/environment.h"
#include "base/system/file.h"
#include "gate/report/report.h"

#include <errno.h>
#include <unistd.h>

exit_code console_fault(console *io, const char *file, const fault *error)
{
    add_complaint(&io->err.pending, file, error);
    return EXIT_ERROR;
}

exit_code console_error(console *io, const char *format, ...)
{
    fault error;
    va_list values;
    va_start(values, format);
    fault_vat(&error, (position){0}, format, values);
    va_end(values);
    return console_fault(io, NULL, &error);
}

void console_flush(console *io)
{
    output_flush(&io->out);
    output_flush(&io->err);
}

/* An error must not go without a reason just because there was no room to word one. */
void console_close(console *io)
{
    output_flush(&io->err);
    if (io->err.failure == ENOMEM)
        file_write_all(io->err.descriptor, SPAN("error: " OUT_OF_MEMORY "\n"));
    output_free(&io->out);
    output_free(&io->err);
}

bool console_has_colour(const console *io)
{
    const char *terminal = environment_get(io->environment, "TERM");
    return !environment_get(io->environment, "NO_COLOR") &&
           !(terminal && strcmp(terminal, "dumb") == 0) && isatty(io->out.descriptor);
}
