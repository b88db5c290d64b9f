#include "hook/clients.h"

#include "base/suggest.h"

const hook_client hook_clients[] = {
    {
        .name = "claude",
        .folder = ".claude",
        .settings = "settings.json",
        .overrides = "settings.local.json",
        .events = {"PreToolUse", "PostToolUse", "Stop", "SessionStart"},
        .ticks_per_second = 1,
        .blocks_on_failure = true,
        .caps_stops = true,
        .next_step = "Claude Code reads it when it is started in the project's root.",
    },
    {
        .name = "codex",
        .folder = ".codex",
        .settings = "hooks.json",
        .overrides = "config.toml",
        .events = {"PreToolUse", "PostToolUse", "Stop", "SessionStart"},
        .ticks_per_second = 1,
        .cautions = {"Codex does not tell the hook what it types into a running program, such as a "
                     "shell, with write_stdin; features.unified_exec_tty = false in its "
                     "config.toml stops such typing"},
        .next_step = "Codex skips it in silence until you trust it: type /hooks there.",
    },
    {
        .name = "gemini",
        .folder = ".gemini",
        .settings = "settings.json",
        .events = {"BeforeTool", "AfterTool", "AfterAgent", "SessionStart"},
        .ticks_per_second = 1000,
        .cautions = {"Gemini CLI does not tell the hook of folders that you add to its workspace, "
                     "of an editor's active folder, or of its folder for plans; the hook takes a "
                     "relative path to start where Gemini CLI did"},
        .next_step = "Gemini CLI reads it when it is started in the project's root, if you trust "
                     "that folder.",
    },
    {0},
};

const hook_client *hook_client_find(const char *name, fault *error)
{
    suggestion hint = {.typed = span_of(name)};
    for (const hook_client *client = hook_clients; client->name; client++) {
        if (strcmp(name, client->name) == 0)
            return client;
        suggestion_offer(&hint, span_of(client->name));
    }
    fault_set(error, "cannot install for %s%s", text_quote(hint.typed).text,
              suggestion_or_choices(&hint).text);
    return NULL;
}
