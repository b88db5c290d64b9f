#pragma once

#include "base/text.h"
#include "command.h"
#include "gate/readers/readers.h"

#define HELP_PURPOSE                                                                               \
    "Confines an agent to its territory, checks what it produced against a policy,\n"              \
    "and keeps a trace from which anyone can recompute the verdict."

/* `commands` ends with NULL. */
void help_add_overview(buffer *out, const command *const *commands);
void help_add_command(buffer *out, const command *chosen);
void help_add_usage(buffer *out, const command *chosen);

shown help_of_option(const option_spec *option);

/* Adds the extensions that pick a format, and what it is. */
void help_add_extensions(buffer *out, const input_format *format);
