/* The shell parser and the check of a command. The text is only judged, and nothing runs it. */
#include "fuzz.h"

#include "box/commands/command.h"
#include "box/shell/parse.h"
#include "run/config.h"

static const plan *agent_plan(void)
{
    static sandbox zones;
    static plan reach;
    static char *const environment[] = {"HOME=/nonexistent", NULL};
    fault error;
    if (!reach.zones) {
        DEMAND(config_load(&zones, "examples/two_agents.toml", environment, &error));
        DEMAND(plan_make(&reach, &zones, sandbox_find_agent(&zones, "backend", &error), &error));
    }
    return &reach;
}

static bool is_allowed(span before, span line)
{
    buffer text = {0};
    buffer_add(&text, before);
    buffer_add(&text, line);
    const plan *reach = agent_plan();
    decision answer = command_check_line(reach, plan_start_folder(reach, "/"), buffer_span(&text));
    buffer_free(&text);
    return answer.allowed;
}

/* Only a line that parses is allowed, and no text makes up for a blocked command before it. */
void fuzz_shell(span bytes)
{
    arena pool = {0};
    shell_command *script;
    fault error;
    bool is_parsed = shell_parse(bytes, &pool, &script, &error);
    arena_free(&pool);
    if (is_allowed(SPAN(""), bytes))
        DEMAND(is_parsed && !is_allowed(SPAN("terraform apply\n"), bytes));
}
