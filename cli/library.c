/* The command as a function of vetbox.h, for a binding that runs it in its own process. */
#include "api/handles.h"
#include "cli.h"

int vetbox_command_run(char **words, const vetbox_registry *known, int out, int err)
{
    return cli_main(words, registry_or_builtin(known), out, err);
}
