/* `vetbox mcp`: starts the server of src/mcp with the list of its tools. */
#include "agent.h"
#include "command.h"

#include "mcp/server.h"
#include "mcp_tools.h"
#include "run/config.h"

#include <unistd.h>

enum { CONFIG };

static const option_spec options[] = {
    [CONFIG] = CONFIG_OPTION,
    {0},
};

static const mcp_tool *const tools[] = {&validate_tool, &explain_tool,  &brief_tool,
                                        &probe_tool,    &schedule_tool, &compare_tool,
                                        &check_tool,    &run_tool,      NULL};

/* The configuration's path is chosen once, so that no file that an agent writes later can take its
 * place. */
static bool choose_config(mcp_setting *setting, path_text *found, fault *error)
{
    if (setting->config)
        return true;
    if (!config_find(found, error))
        return false;
    setting->config = found->text[0] ? found->text : NULL;
    return setting->config || !setting->agent_name ||
           fault_set(error, "an AGENT needs a " CONFIG_NAME ", and there is none here or above");
}

static exit_code run(const arguments *given, console *io)
{
    const char *agent_name = given->operand_count ? given->operands[0] : NULL;
    mcp_server server = {{given->options[CONFIG], agent_name, io->known, io->environment},
                         .tools = tools};
    path_text found;
    fault error;
    if (!choose_config(&server.setting, &found, &error))
        return console_fault(io, NULL, &error);
    mcp_scope first;
    bool is_usable = scope_open(&first, &server.setting, &error);
    scope_close(&first);
    if (!is_usable)
        return console_fault(io, server.setting.config, &error);
    bool ok = server_serve(&server, STDIN_FILENO, &io->out, &error);
    mcp_stop_box();
    return ok ? EXIT_PASS : console_fault(io, NULL, &error);
}

const command mcp_command = {
    .name = "mcp",
    .summary = "serve the Model Context Protocol on standard input and output",
    .operand = "AGENT",
    .may_lack_operand = true,
    .options = options,
    .details = "Gives an MCP client the tools validate, explain, brief, probe, schedule and\n"
               "compare, and with an AGENT check and run. The client can name only bundled\n"
               "policies and those of " CONFIG_NAME ", and only paths that the agent may read;\n"
               "with no AGENT, those beneath this folder.",
    .example = "claude mcp add vetbox -- vetbox mcp agent",
    .run = run,
};
