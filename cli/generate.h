/* `vetbox generate`: the manual page and the shells' completions, which are made from the same
 * tables as --help. */
#pragma once

#include "command.h"

void manual_add(buffer *out, const command *const *commands);
void bash_completion_add(buffer *out, const command *const *commands);
void zsh_completion_add(buffer *out, const command *const *commands);

/* What a shell offers when it completes a value. */
typedef enum {
    COMPLETE_NOTHING,
    COMPLETE_CHOICE,
    COMPLETE_FILE,
    COMPLETE_FOLDER,
    COMPLETE_POLICY,
    COMPLETE_AGENT,
    COMPLETE_VARIABLE,
} completion_kind;

/* How to complete the value of an option, or an operand that operand_as_option() has wrapped. */
completion_kind completion_of(const option_spec *option);

static inline option_spec operand_as_option(const command *chosen)
{
    return (option_spec){.value = chosen->operand};
}

/* These add an option's choices, and the names of the bundled policies, with spaces between
 * them. */
void completion_add_choices(buffer *out, const option_spec *option);
void completion_add_bundled(buffer *out);

/* A shell line that prints the agents of this folder's configuration. */
#define LIST_AGENTS                                                                                \
    "sed -n 's/^\\[agents\\.\\([A-Za-z0-9_-]*\\)\\].*/\\1/p' vetbox.toml 2>/dev/null"
