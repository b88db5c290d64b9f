/* The subcommands of the whole product. gate_commands.c takes this file's place in vetbox-gate. */
#include "command.h"

#include "handover.h"
#include "session.h"

const command *const all_commands[] = {
    &validate_command, &replay_command,  &explain_command,  &brief_command,
    &test_command,     &probe_command,   &domains_command,  &convert_command,
    &schedule_command, &compare_command, &check_command,    &run_command,
    &start_command,    &exec_command,    &stop_command,     &ps_command,
    &log_command,      &diff_command,    &doctor_command,   &init_command,
    &hook_command,     &mcp_command,     &generate_command, NULL,
};

bool run_opening_flag(char **words, console *io, exit_code *code)
{
    if (strcmp(words[0], SESSION_FLAG) == 0)
        *code = session_serve(words[1], io);
    else if (span_starts_with(span_of(words[0]), SPAN(PLUGINS_FLAG)))
        *code = hand_over_to_python(words, io);
    else
        return false;
    return true;
}
