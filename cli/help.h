/* The text of --help, made from the subcommands' tables. */
#pragma once

#include "base/text.h"
#include "command.h"
#include "gate/readers/readers.h"

#define HELP_PURPOSE                                                                               \
    "Confines an agent to its territory, checks what it produced against a policy,\n"              \
    "and keeps a trace from which anyone can recompute the verdict."

/* These add the list of all commands, which ends with NULL; the whole help of one; and its line of
 * usage. */
void help_add_overview(buffer *out, const command *const *commands);
void help_add_command(buffer *out, const command *chosen);
void help_add_usage(buffer *out, const command *chosen);

/* The option's help, or if it has none, the list of its choices. */
shown help_of_option(const option_spec *option);

/* Adds the extensions that pick a format, and then its description. */
void help_add_extensions(buffer *out, const input_format *format);
