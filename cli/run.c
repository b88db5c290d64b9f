/* `vetbox run`: takes an agent's settings from vetbox.toml or from flags, and has src/run run
 * it. */
#include "command.h"

#include "agent.h"
#include "box/kernel/box.h"
#include "box/zones/company_proxy.h"
#include "box/zones/hosts.h"
#include "run/config.h"
#include "run/config_change.h"
#include "run/config_tables.h"
#include "run/session.h"
#include "run_messages.h"

#include <stdlib.h>

enum {
    CONFIG,
    LINE,
    TRACE,
    SIGN,
    DRY_RUN,
    WATCH_READS,
    NO_WATCH,
    NO_GATE,
    PORT,
    ENV,
    SECRET,
    PROXY,
    NETWORK,
    READ,
    WRITE,
    HOME,
    CHANGE,
    VERIFY,
    POLICY,
    ATTEMPTS
};

static const option_spec options[] = {
    [CONFIG] = CONFIG_OPTION,
    [LINE] = {"-c", "LINE", .help = "run a shell line, in place of a program after --"},
    [TRACE] = {"--trace", "FILE",
               .help = "record the run here; a run with outputs keeps a copy too"},
    [SIGN] = {"--sign", "KEY", .help = "sign the trace with this SSH key, into TRACE.sig"},
    [DRY_RUN] = {"--dry-run", .help = "print the plan and run nothing"},
    [WATCH_READS] = {"--watch-reads",
                     .help = "report denied reads too, not just writes and programs"},
    [NO_WATCH] = {"--no-watch", .help = "report no denied paths; they are denied all the same"},
    [NO_GATE] = {"--no-gate", .help = "run the command once, and judge and release nothing"},
    [PORT] = PORT_OPTION,
    [ENV] = {"--env", "NAME", .help = "with no AGENT: pass on a variable", .repeats = true},
    [SECRET] = {"--secret", "SERVICE",
                .help = "with no AGENT: keep the key of anthropic, openai or gemini outside",
                .repeats = true},
    [PROXY] = {"--proxy", "ADDRESS", .help = "with no AGENT: a company's proxy, or the word env"},
    [NETWORK] = {"--network", "HOST",
                 .help = "with no AGENT: let it reach this host; the word host opens all",
                 .repeats = true},
    [READ] = {"--read", "PATH", .help = "with no AGENT: let it read this too", .repeats = true},
    [WRITE] = {"--write", "PATH", .help = "with no AGENT: let it write this too", .repeats = true},
    [HOME] = {"--home", "kept", .help = "with no AGENT: keep its private home between runs"},
    [CHANGE] = {"--change", .help = "with no AGENT: work in a copy, and commit to vetbox/change"},
    [VERIFY] = {"--verify", "LINE", .help = "with --change: this must succeed in a fresh box",
                .repeats = true},
    [POLICY] = {"--policy", "POLICY", .help = "with --change: default: builtin:code_change"},
    [ATTEMPTS] = {"--attempts", "N", .help = "with --change: run the command up to N times"},
    {0},
};

static bool is_set_to(const char *setting, const char *word)
{
    return setting && strcmp(setting, word) == 0;
}

static bool check_arguments(const arguments *given, fault *error)
{
    if (given->options[LINE] && given->program)
        return fault_set(error, "give -c LINE or -- PROGRAM, not both");
    if (given->options[WATCH_READS] && given->options[NO_WATCH])
        return fault_set(error, "give --watch-reads or --no-watch, not both");
    for (size_t i = VERIFY; !given->operand_count && i <= ATTEMPTS; i++)
        if (given->options[i] && !given->options[CHANGE])
            return fault_set(error, "%s needs --change", options[i].name);
    if (!given->operand_count)
        return !given->options[CONFIG] || fault_set(error, "--config needs an AGENT");
    for (size_t i = ENV; i <= ATTEMPTS; i++)
        if (given->options[i])
            return fault_set(
                error, "%s is for a run with no AGENT; an agent's settings are in " CONFIG_NAME,
                options[i].name);
    return true;
}

static bool network_from_flags(const name_list *hosts, agent_settings *agent, fault *error)
{
    agent->has_host_network = hosts->count == 1 && names_have(hosts, "host");
    if (agent->has_host_network || (hosts->count == 1 && names_have(hosts, "none")))
        return true;
    agent->hosts = *hosts;
    for (size_t i = 0; i < hosts->count; i++)
        if (!hosts_check_entry(hosts->each[i], error))
            return false;
    return true;
}

static bool attempts_from_flag(const char *typed, agent_settings *agent, fault *error)
{
    if (!typed)
        return true;
    agent->attempts = *ascii_skip_digits(typed) ? 0 : strtoul(typed, NULL, 10);
    return (agent->attempts >= 1 && agent->attempts <= LIMIT_ATTEMPTS) ||
           fault_set(error, "--attempts is a whole number from 1 to %d", LIMIT_ATTEMPTS);
}

static bool settings_from_flags(const arguments *given, arena *pool, agent_settings *agent,
                                fault *error)
{
    *agent = (agent_settings){
        .read_access = given->lists[READ],
        .write_access = given->lists[WRITE],
        .env = given->lists[ENV],
        .secrets = given->lists[SECRET],
        .keeps_home = is_set_to(given->options[HOME], "kept"),
    };
    if (given->options[HOME] && !agent->keeps_home && !is_set_to(given->options[HOME], "fresh"))
        return fault_set(error, "--home is kept or fresh");
    for (size_t i = 0; i < agent->env.count; i++)
        if (!config_check_variable_name(agent->env.each[i], error))
            return false;
    if (given->options[PROXY] && !company_check_setting(given->options[PROXY], error))
        return false;
    return network_from_flags(&given->lists[NETWORK], agent, error) &&
           attempts_from_flag(given->options[ATTEMPTS], agent, error) &&
           (!given->options[CHANGE] ||
            config_change_from_flags(&given->lists[VERIFY], given->options[POLICY], pool, agent,
                                     error));
}

static box_command choose_command(const arguments *given, const agent_settings *agent)
{
    if (given->options[LINE] || given->program)
        return (box_command){.line = given->options[LINE], .words = given->program};
    return (box_command){.line = agent->command_line, .words = agent->command.each};
}

static watch_level choose_watch(const arguments *given)
{
    if (given->options[NO_WATCH])
        return WATCH_NOTHING;
    return given->options[WATCH_READS] ? WATCH_READS_TOO : WATCH_WRITES;
}

static int run_agent(const arguments *given, const sandbox *zones, const agent_settings *agent,
                     console *io)
{
    run_request request = {
        .first = choose_command(given, agent),
        .trace = given->options[TRACE],
        .signing_key = given->options[SIGN],
        .is_dry = given->options[DRY_RUN] != NULL,
        .skips_gate = given->options[NO_GATE] != NULL,
        .can_warn = true,
        .watch = choose_watch(given),
        .known = io->known,
        .observer = run_messages_observer(io),
    };
    if (!request.first.line && !request.first.words && !request.is_dry) {
        console_error(io, "no command is given; end with -- PROGRAM ARG... or -c LINE%s",
                      given->operand_count ? ", or give the agent a `command`" : "");
        return STATUS_NOT_CONFINED;
    }
    session run;
    fault error;
    int status = STATUS_NOT_CONFINED;
    bool ok = session_open(&run, zones, agent, &request, &error);
    for (size_t i = 0; ok && i < agent->output_count; i++)
        draft_add_unused(&io->err.pending, &run.drafts[i]);
    if (ok)
        run_messages_open(&run, io);
    else
        run_messages_warn_of_killed(&run.left_behind, io);
    console_flush(io);
    if (ok && request.is_dry) {
        launch_describe(&run.next, &io->out.pending);
        ok = launch_check_command(&run.next, &error);
        status = ok ? 0 : STATUS_NOT_EXECUTABLE;
    } else if (ok) {
        ok = session_run(&run, &status, &error);
    }
    run_messages_conclude(&run, ok ? NULL : &error, io);
    session_close(&run);
    return status;
}

static bool load(const arguments *given, char *const *environment, sandbox *zones, arena *pool,
                 agent_settings *agent, fault *error)
{
    if (!check_arguments(given, error))
        return false;
    if (given->operand_count)
        return agent_load(given->options[CONFIG], given->operands[0], environment, zones, agent,
                          error);
    bool ok = settings_from_flags(given, pool, agent, error) &&
              config_for_current_folder(zones, agent, environment, error);
    zones->proxy = given->options[PROXY];
    return ok;
}

/* Warns if a vetbox.toml applies here that this run does not read. Its owner would take the files
 * that it hides for safe. */
static void warn_of_unread_config(console *io)
{
    path_text found;
    sandbox zones = {0};
    fault ignored;
    config_find(&found, &ignored);
    if (found.text[0] && (!config_load(&zones, found.text, io->environment, &ignored) ||
                          zones.hide.count || zones.framework_root)) {
        buffer_add_string(&io->err.pending, "warning: a run that names no agent does not read ");
        text_add_escaped(&io->err.pending, span_of(found.text));
        buffer_add_string(&io->err.pending, ", so what that hides is not hidden; name an agent\n");
    }
    sandbox_free(&zones);
}

static exit_code run(const arguments *given, console *io)
{
    sandbox zones = {0};
    arena pool = {0};
    agent_settings agent;
    fault error;
    int status = STATUS_NOT_CONFINED;
    if (!load(given, io->environment, &zones, &pool, &agent, &error)) {
        console_fault(io, zones.config_path, &error);
    } else if (!agent_add_ports(&zones, &agent, &given->lists[PORT], &error)) {
        console_fault(io, NULL, &error);
    } else {
        if (!given->operand_count)
            warn_of_unread_config(io);
        if (given->options[NO_GATE])
            agent.output_count = 0;
        status = run_agent(given, &zones, &agent, io);
    }
    sandbox_free(&zones);
    arena_free(&pool);
    return status;
}

const command run_command = {
    .name = "run",
    .summary = "run a command in a box that the kernel enforces",
    .operand = "AGENT",
    .may_lack_operand = true,
    .runs_program = true,
    .misuse_code = STATUS_NOT_CONFINED,
    .options = options,
    .details =
        "Runs a command that can write only in the agent's territory, and where the agent's\n"
        "settings allow it. With no AGENT it reads no configuration: the current folder is the\n"
        "territory, and the command can read the files in it, even a .env.\n"
        "An agent's outputs are then checked, repaired in further attempts, and released only\n"
        "if all pass. For a change, it works in a private copy, and one commit lands on a\n"
        "branch only if the diff passes a policy and each command of verify succeeds in a fresh\n"
        "box. Exits with the command's status, or 123 if the gate refused or the agent gave up,\n"
        "124 at the time limit, 125 if it could not confine, 126 if the command is blocked or\n"
        "not executable, and 127 if it is not found.",
    .example = "vetbox run agent -c 'echo hello > note.txt'",
    .run = run,
};
