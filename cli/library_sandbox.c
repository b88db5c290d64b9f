/* The function of vetbox.h that finds the sandbox of a command line. */
#include "api/sandbox.h"
#include "handover.h"

vetbox_sandbox *vetbox_command_load_sandbox(char **words, vetbox_error *error)
{
    return sandbox_of_ground(handover_config_path(words), error);
}
