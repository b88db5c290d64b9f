/* The commands start, exec and stop. */
#include "command.h"

#include "agent.h"
#include "base/system/file.h"
#include "keeper.h"
#include "keeper_address.h"
#include "keeper_call.h"
#include "run/config.h"
#include "run_messages.h"

#include <errno.h>

enum { CONFIG, START_PORT, START_TRACE, START_SIGN, START_NO_WATCH };
enum { EXEC_LINE = CONFIG + 1 };

static const option_spec start_options[] = {
    [CONFIG] = CONFIG_OPTION,
    [START_PORT] = PORT_OPTION,
    [START_TRACE] = {"--trace", "FILE", .help = "when the box stops, put a copy of its trace here"},
    [START_SIGN] = {"--sign", "KEY", .help = "sign the trace with this SSH key, into TRACE.sig"},
    [START_NO_WATCH] = {"--no-watch",
                        .help = "report no denied paths; they are denied all the same"},
    {0},
};

static const option_spec exec_options[] = {
    [CONFIG] = CONFIG_OPTION,
    [EXEC_LINE] = {"-c", "LINE", .help = "run a shell line, in place of a program after --"},
    {0},
};

static const option_spec stop_options[] = {[CONFIG] = CONFIG_OPTION, {0}};

static bool find_address(const arguments *given, const console *io, path_text *address,
                         fault *error)
{
    return keeper_find_address(given->options[CONFIG], given->operands[0], io->environment, address,
                               error);
}

static bool start_keeper(const arguments *given, const console *io, const sandbox *zones,
                         const agent_settings *agent, fault *error)
{
    path_text address;
    if (agent->change)
        return fault_set(error, "agent %s has a change, so it works only in a gated run",
                         agent->name);
    if (!find_address(given, io, &address, error))
        return false;
    SCOPED_DESCRIPTOR listener = keeper_listen(address.text);
    if (listener < 0)
        return errno == EADDRINUSE ? fault_set(error, "agent %s has a box already", agent->name)
                                   : fault_from_errno(error, address.text);
    keeper_setting setting = {
        zones,
        agent,
        {
            .trace = given->options[START_TRACE],
            .signing_key = given->options[START_SIGN],
            .always_keeps_trace = true,
            .watch = given->options[START_NO_WATCH] ? WATCH_NOTHING : WATCH_WRITES,
            .known = io->known,
        },
        listener,
        address.text,
    };
    pid_t ignored;
    return keeper_start(&setting, &ignored, error);
}

static exit_code start(const arguments *given, console *io)
{
    sandbox zones;
    agent_settings agent;
    name_list left_behind = {0};
    fault error;
    bool is_loaded = agent_load(given->options[CONFIG], given->operands[0], io->environment, &zones,
                                &agent, &error);
    agent.output_count = 0;
    if (is_loaded)
        journal_sweep(&zones, &zones.pool, &left_behind);
    run_messages_warn_of_killed(&left_behind, io);
    bool ok = is_loaded && agent_add_ports(&zones, &agent, &given->lists[START_PORT], &error) &&
              start_keeper(given, io, &zones, &agent, &error);
    if (!ok)
        console_fault(io, is_loaded ? NULL : zones.config_path, &error);
    sandbox_free(&zones);
    return ok ? EXIT_PASS : STATUS_NOT_CONFINED;
}

/* Returns a connection, or -1. `is_absent` tells that from a failure to look. */
static int call_keeper(const arguments *given, const console *io, bool *is_absent, fault *error)
{
    path_text address;
    *is_absent = false;
    if (!find_address(given, io, &address, error))
        return -1;
    int connection = keeper_connect(address.text);
    *is_absent = connection < 0 && (errno == ENOENT || errno == ECONNREFUSED);
    if (*is_absent) {
        keeper_remove_if_dead(address.text);
        fault_set(error, "agent %s has no box from `vetbox start` that is running",
                  text_quote(span_of(given->operands[0])).text);
    } else if (connection < 0) {
        fault_from_errno(error, "cannot reach the box");
    }
    return connection;
}

static exit_code execute(const arguments *given, console *io)
{
    box_command wanted = {.line = given->options[EXEC_LINE], .words = given->program};
    if (!wanted.line == !wanted.words) {
        console_error(io, "end with either -- PROGRAM ARG... or -c LINE");
        return STATUS_NOT_CONFINED;
    }
    bool is_absent;
    fault error;
    keeper_answer answer;
    SCOPED_DESCRIPTOR connection = call_keeper(given, io, &is_absent, &error);
    if (connection >= 0 && keeper_execute(connection, wanted, 0, &answer, &error))
        return answer.status;
    console_fault(io, NULL, &error);
    return STATUS_NOT_CONFINED;
}

static exit_code stop(const arguments *given, console *io)
{
    bool is_absent;
    fault error;
    keeper_answer answer;
    SCOPED_DESCRIPTOR connection = call_keeper(given, io, &is_absent, &error);
    if (connection >= 0 && keeper_stop(connection, &answer, &error))
        return answer.status;
    run_messages_sweep(io);
    console_fault(io, NULL, &error);
    return is_absent ? EXIT_FAIL : EXIT_ERROR;
}

const command start_command = {
    .name = "start",
    .summary = "start a box that lasts from one command to the next",
    .operand = "AGENT",
    .misuse_code = STATUS_NOT_CONFINED,
    .options = start_options,
    .details =
        "Starts the agent's box in the background, with the variables that you have now. Give\n"
        "it commands with `vetbox exec`. Servers and /tmp last until `vetbox stop`, and one\n"
        "trace covers all the commands. Nothing is judged or released. Exits 0 once the box\n"
        "is open, and 125 if it could not confine or the agent has a box already.",
    .example = "vetbox start agent --port 3000",
    .run = start,
};

const command exec_command = {
    .name = "exec",
    .summary = "run a command in a box that lasts",
    .operand = "AGENT",
    .runs_program = true,
    .misuse_code = STATUS_NOT_CONFINED,
    .options = exec_options,
    .details = "Runs a command in the box that `vetbox start` made. What it leaves running in the\n"
               "background stays, and what that prints later is thrown away. Exits with the\n"
               "command's status, or 124 at the time limit, 125 if there is no box, 126 if the\n"
               "command is blocked or not executable, and 127 if it is not found.",
    .example = "vetbox exec agent -c 'python3 -m http.server 3000 > /tmp/server.log 2>&1 &'",
    .run = execute,
};

const command stop_command = {
    .name = "stop",
    .summary = "end a box that lasts, and keep its trace",
    .operand = "AGENT",
    .options = stop_options,
    .details =
        "Sends every process in the box SIGTERM, kills what is left after 3 seconds, and names\n"
        "the trace. Exits 0 once the box is gone, 1 if there was none and 2 on an error.",
    .example = "vetbox stop agent",
    .run = stop,
};
