#include "cli.h"

#include "gate/policy/builtins.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* If a standard descriptor is closed, the next file opened would take its number, and the report
 * would land in the trace. Opening it the wrong way round keeps its use an error. */
static void occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **words)
{
    occupy_standard_descriptors();
    /* A closed pipe or a file size limit must end in exit 2 and a message, not in a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If the caller ignores it, `run` could not wait for its box to end. */
    signal(SIGCHLD, SIG_DFL);
    return cli_main(count > 0 ? words + 1 : words, &builtin_registry, STDOUT_FILENO, STDERR_FILENO);
}
