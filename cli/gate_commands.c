/* What vetbox-gate offers: the commands that need no box, no other program and no thread. */
#include "command.h"

#include "base/text.h"

const command *const all_commands[] = {
    &validate_command,
    &replay_command,
    &explain_command,
    &brief_command,
    &test_command,
    &probe_command,
    &domains_command,
    &convert_command,
    &schedule_command,
    &compare_command,
    NULL,
};

bool run_opening_flag(char **words, console *io, exit_code *code)
{
    if (words[0][0] != '-')
        return false;
    *code = console_error(io, "vetbox-gate has no flag %s", text_quote(span_of(words[0])).text);
    return true;
}
