/* The command as functions of vetbox.h, for a binding that runs it with plugins of its own. */
#include "api/handles.h"
#include "api/sandbox.h"
#include "cli.h"
#include "handover.h"

int vetbox_command_run(char **words, const vetbox_registry *known, int out, int err)
{
    return cli_main(words, registry_or_builtin(known), out, err);
}

vetbox_sandbox *vetbox_command_load_sandbox(char **words, vetbox_error *error)
{
    return sandbox_of_ground(handover_config_path(words), error);
}
