/* `vetbox diff`: the change of an agent's last attempt, which its run kept in the state folder. */
#include "agent.h"
#include "command.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "base/text.h"
#include "run/change/store.h"
#include "run/config.h"

#include <errno.h>
#include <unistd.h>

enum { CONFIG };

static const option_spec options[] = {
    [CONFIG] = CONFIG_OPTION,
    {0},
};

static const agent_settings *load(const arguments *given, console *io, sandbox *zones,
                                  agent_settings *unnamed, fault *error)
{
    if (given->operand_count)
        return config_load(zones, given->options[CONFIG], io->environment, error)
                   ? sandbox_find_agent(zones, given->operands[0], error)
                   : NULL;
    bool ok = (!given->options[CONFIG] || fault_set(error, "--config needs an AGENT")) &&
              config_for_current_folder(zones, unnamed, io->environment, error);
    return ok ? unnamed : NULL;
}

static bool is_tab(char c)
{
    return c == '\t';
}

static bool is_no_tab(char c)
{
    return !is_tab(c);
}

/* Adds the diff with its control characters escaped, all but tabs and line ends. An agent chose the
 * bytes, and a terminal would obey some of them. */
static void add_for_terminal(buffer *out, span diff)
{
    for (; diff.length; buffer_add_byte(out, '\n')) {
        span line = span_take_until(&diff, '\n');
        while (line.length) {
            text_add_escaped(out, span_take_while(&line, is_no_tab));
            buffer_add(out, span_take_while(&line, is_tab));
        }
    }
}

static bool show(sandbox *zones, const agent_settings *agent, console *io, fault *error)
{
    change_store store = {0};
    if (!store_find(&store, zones, agent, &zones->pool, error))
        return false;
    path_text path = path_join(store.folder, STORE_LAST_DIFF);
    buffer diff = {0};
    bool ok = file_read_all(path.text, LIMIT_DOCUMENT_BYTES, &diff) == FILE_READ;
    if (!ok && errno != ENOENT)
        fault_from_errno(error, path.text);
    else if (!ok && zones->config_path)
        fault_set(error, "no change of agent %s is kept", agent->name);
    else if (!ok)
        fault_set(error, "no change of `vetbox run --change` in this folder is kept; for an agent "
                         "of " CONFIG_NAME ", give its name");
    else if (!diff.length)
        buffer_add_string(&io->err.pending, "vetbox: the last attempt changed nothing\n");
    else
        (isatty(io->out.descriptor) ? add_for_terminal : buffer_add)(&io->out.pending,
                                                                     buffer_span(&diff));
    buffer_free(&diff);
    return ok;
}

static exit_code run(const arguments *given, console *io)
{
    sandbox zones = {0};
    agent_settings unnamed = {0};
    fault error;
    const agent_settings *agent = load(given, io, &zones, &unnamed, &error);
    exit_code code = EXIT_PASS;
    if (!agent || !show(&zones, agent, io, &error))
        code = console_fault(io, agent ? NULL : zones.config_path, &error);
    sandbox_free(&zones);
    return code;
}

const command diff_command = {
    .name = "diff",
    .summary = "show an agent's last change, whether or not it passed",
    .operand = "AGENT",
    .may_lack_operand = true,
    .options = options,
    .details = "Prints the change of the agent's last attempt against its base, in the form that\n"
               "`git apply` takes. With no AGENT, it is that of `vetbox run --change` in this\n"
               "folder. Exits 0, or 2 if none is kept.",
    .example = "vetbox diff backend",
    .run = run,
};
