/* Plugins are Python modules, so a command line that names one is run by Python. */
#pragma once

#include "command.h"

#define PLUGINS_FLAG "--plugins"

/* Replaces this process with a Python that runs the same words. It returns only after an error. */
exit_code hand_over_to_python(char **words, console *io);

/* What a command line gives for --config, or NULL. */
const char *handover_config_path(char **words);
