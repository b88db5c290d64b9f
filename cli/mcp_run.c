/* The MCP tool `run`. Commands share one lasting box, which a keeper holds. A call with `release`
 * is a gated run in a new box instead. */
#include "mcp_tools.h"

#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "formats/json_writer.h"
#include "keeper.h"
#include "keeper_call.h"
#include "mcp/capture.h"
#include "run/config.h"
#include "run_messages.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND, SECONDS, RELEASE };

/* The server hears nothing else while a command runs, so every command has a time limit. */
enum { USUAL_SECONDS = 600, MOST_SECONDS = 86400 };

static const tool_param params[] = {
    [COMMAND] = {"command", "A shell line.", .kind = TOOL_STRING, .required = true},
    [SECONDS] = {"seconds", "The time limit: by default 600, and never above the agent's own.",
                 .kind = TOOL_COUNT},
    [RELEASE] = {"release",
                 "Stop the box, and run this command in a new one. Afterwards check the declared "
                 "outputs, which it must write, and release them if all pass.",
                 .kind = TOOL_SWITCH},
    {0},
};

/* The box of the conversation. A server has only one client, and so only one of these. */
static struct {
    pid_t keeper; /* 0 if there is none */
    int socket;
    digest config;
} conversation;

void mcp_stop_box(void)
{
    if (!conversation.keeper)
        return;
    close(conversation.socket);
    waitpid(conversation.keeper, NULL, 0);
    conversation.keeper = 0;
}

/* True if the conversation's box is still there and its configuration is unchanged. A keeper never
 * writes to its socket, so if that can be read, the keeper has ended. */
static bool is_box_usable(digest config)
{
    return conversation.keeper &&
           poll(&(struct pollfd){conversation.socket, POLLIN, 0}, 1, 0) == 0 &&
           strcmp(config.hex, conversation.config.hex) == 0;
}

static bool ready_box(const mcp_scope *scope, tool_result *result, fault *error)
{
    digest config;
    int ends[2];
    if (!config_digest(scope->zones.config_path, &config, error))
        return false;
    if (is_box_usable(config))
        return true;
    if (conversation.keeper)
        buffer_add_string(&result->text, "This is a new box, since the last one has ended or its "
                                         "settings have changed.\n");
    mcp_stop_box();
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fault_from_errno(error, "cannot start the box");
    agent_settings agent = *scope->agent;
    agent.output_count = 0;
    keeper_setting setting = {
        &scope->zones, &agent, {.known = scope->setting->known}, .socket = ends[1]};
    pid_t keeper;
    bool ok = keeper_start(&setting, &keeper, error);
    close(ends[1]);
    conversation.keeper = ok ? keeper : 0;
    conversation.socket = ends[0];
    conversation.config = config;
    if (!ok)
        close(ends[0]);
    return ok;
}

/* One call's command, shared with the child process that runs it. */
typedef struct {
    const mcp_scope *scope;
    const char *line;
    size_t seconds;
    int status;
    bool has_result; /* the command ran to its end, and so did any gate */
} boxed_command;

static void run_in_lasting_box(void *shared)
{
    boxed_command *job = shared;
    console io = {.err.descriptor = STDERR_FILENO};
    keeper_answer answer = {.status = STATUS_NOT_CONFINED};
    fault error;
    int ends[2] = {-1, -1};
    bool ok = (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 &&
               descriptors_send(conversation.socket, "", 1, &ends[1], 1)) ||
              fault_from_errno(&error, "cannot reach the box");
    close_descriptor(&ends[1]);
    if (!ok ||
        !keeper_execute(ends[0], (box_command){.line = job->line}, job->seconds, &answer, &error))
        console_fault(&io, NULL, &error);
    job->status = answer.kind == ANSWER_ENDED ? answer.status : STATUS_NOT_CONFINED;
    job->has_result = answer.is_own_status;
    console_close(&io);
}

/* Makes a gated run of one attempt, since it is the client that repairs and calls again. */
static void run_through_gate(void *shared)
{
    boxed_command *job = shared;
    console io = {.out.descriptor = STDOUT_FILENO, .err.descriptor = STDERR_FILENO};
    agent_settings agent = *job->scope->agent;
    agent.limits.seconds = job->seconds;
    agent.attempts = 1;
    run_request request = {
        .first.line = job->line,
        .known = job->scope->setting->known,
        .observer = run_messages_observer(&io),
    };
    session run;
    fault error;
    bool ok = session_open(&run, &job->scope->zones, &agent, &request, &error) &&
              session_run(&run, &job->status, &error);
    job->has_result = ok || (job->status == STATUS_REFUSED && run.outcome.result == VERDICT_FAIL);
    run_messages_conclude(&run, ok ? NULL : &error, &io);
    session_close(&run);
    console_close(&io);
}

static size_t choose_seconds(const agent_settings *agent, size_t wanted)
{
    return agent_shorter_time(agent->limits.seconds ? agent->limits.seconds : MOST_SECONDS,
                              wanted ? wanted : USUAL_SECONDS);
}

static void add_stream(tool_result *result, const char *name, const excerpt *printed)
{
    buffer text = {0};
    excerpt_add_to(&text, printed);
    buffer_printf(&result->structured, ",\"%s\":", name);
    json_add_safe_text(&result->structured, buffer_span(&text));
    if (text.length) {
        buffer_printf(&result->text, "%s:\n", name);
        buffer_add(&result->text, buffer_span(&text));
        buffer_add_string(&result->text, text.bytes[text.length - 1] == '\n' ? "" : "\n");
    }
    result->text.failed |= text.failed;
    buffer_free(&text);
}

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    if (!given[RELEASE].number && scope->agent->change)
        return fault_set(error,
                         "agent %s works in a private copy that lasts for one call, so make the "
                         "whole change in one command, and set release",
                         scope->agent->name);
    if (given[RELEASE].number && !agent_judged_count(scope->agent))
        return fault_set(error, "agent %s declares no outputs to release", scope->agent->name);
    /* The gate reads the outputs only when no process of the agent's is left. */
    if (given[RELEASE].number)
        mcp_stop_box();
    else if (!ready_box(scope, result, error))
        return false;
    boxed_command job = {scope, given[COMMAND].text.bytes,
                         choose_seconds(scope->agent, given[SECONDS].number),
                         .status = STATUS_NOT_CONFINED};
    captured printed;
    bool ok = capture(given[RELEASE].number ? run_through_gate : run_in_lasting_box, &job,
                      sizeof job, &printed, error);
    if (ok) {
        result->is_error = !job.has_result;
        buffer_printf(&result->text, "status: %d\n", job.status);
        buffer_printf(&result->structured, "{\"status\":%d", job.status);
        add_stream(result, "stdout", &printed.out);
        add_stream(result, "stderr", &printed.err);
        buffer_add_byte(&result->structured, '}');
    }
    captured_free(&printed);
    return ok;
}

const mcp_tool run_tool = {
    .name = "run",
    .description = "Runs a shell line in a box, where it can write only in your territory, and "
                   "gives its status and what it printed. The box lasts from call to call, "
                   "with its /tmp and any server that you start with &. Each call has a new shell, "
                   "and what a server prints later is lost unless you send it to a file.",
    .params = params,
    .needs_agent = true,
    .can_change_files = true,
    .call = call,
};
