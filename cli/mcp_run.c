#include "mcp_tools.h"

#include "formats/json_writer.h"
#include "mcp/capture.h"
#include "run_messages.h"

#include <unistd.h>

enum { COMMAND, SECONDS, RELEASE };

/* The server hears nothing else while a command runs, so each has an end. */
enum { USUAL_SECONDS = 600, MOST_SECONDS = 86400 };

static const tool_param params[] = {
    [COMMAND] = {"command", "A shell line.", .kind = TOOL_STRING, .required = true},
    [SECONDS] = {"seconds", "The time limit: by default 600, and never above the agent's own.",
                 .kind = TOOL_COUNT},
    [RELEASE] = {"release",
                 "Afterwards check the declared outputs, which this command must "
                 "write, and release them if all pass.",
                 .kind = TOOL_SWITCH},
    {0},
};

typedef struct {
    mcp_scope *scope;
    const tool_argument *given;
    int status;
    bool was_judged; /* the command ran to its end, and so did the gate */
} boxed_command;

/* The client repairs and calls again, so there is one attempt. This changes the child's copy. */
static const agent_settings *settings_for(const boxed_command *job)
{
    agent_settings *agent = &job->scope->zones.agents[job->scope->agent - job->scope->zones.agents];
    size_t most = agent->limits.seconds ? agent->limits.seconds : MOST_SECONDS;
    size_t wanted = job->given[SECONDS].number ? job->given[SECONDS].number : USUAL_SECONDS;
    agent->limits.seconds = wanted < most ? wanted : most;
    agent->attempts = 1;
    agent->output_count = job->given[RELEASE].number ? agent->output_count : 0;
    return agent;
}

static void run_in_box(void *shared)
{
    boxed_command *job = shared;
    console io = {.out.descriptor = STDOUT_FILENO, .err.descriptor = STDERR_FILENO};
    run_request request = {
        .first.line = job->given[COMMAND].text.bytes,
        .known = job->scope->setting->known,
        .observer = run_messages_observer(&io),
    };
    session run;
    fault error;
    bool ok = session_open(&run, &job->scope->zones, settings_for(job), &request, &error) &&
              session_run(&run, &job->status, &error);
    job->was_judged = ok || (job->status == STATUS_REFUSED && run.outcome.result == VERDICT_FAIL);
    run_messages_conclude(&run, ok ? NULL : &error, &io);
    session_close(&run);
    output_free(&io.err);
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
    boxed_command job = {scope, given, .status = STATUS_NOT_CONFINED};
    captured printed;
    bool ok = capture(run_in_box, &job, sizeof job, &printed, error);
    if (ok) {
        result->is_error = !job.was_judged;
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
                   "gives its status and what it printed. Each call has a new box: only files in "
                   "the territory last, and no process does.",
    .params = params,
    .needs_agent = true,
    .can_change_files = true,
    .call = call,
};
