/* `vetbox hook`: answering one event of a coding agent, and installing the hook.
 *
 * The agents block an action only on exit 2 with a reason. Any other failure lets it go ahead, so
 * even a crash is turned into that. */
#include "agent.h"
#include "command.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "formats/json_writer.h"
#include "gate/policy/builtins.h"
#include "hook/hook.h"
#include "hook/install.h"
#include "run/config.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { CONFIG, INSTALL };

static const option_spec options[] = {
    [CONFIG] = CONFIG_OPTION,
    [INSTALL] = {"--install", "claude|codex|gemini",
                 .help = "add the hook to that agent's settings for the project"},
    {0},
};

static void block_after_crash(int number)
{
    static const char reason[] = "vetbox crashed, so this does not pass.\n";
    (void)number;
    ssize_t written = write(STDERR_FILENO, reason, sizeof reason - 1);
    (void)written;
    _exit(EXIT_ERROR);
}

static void on_crash(void (*handler)(int))
{
    const int numbers[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

static bool read_event(buffer *source, arena *pool, hook_event *event, fault *error)
{
    *event = (hook_event){0};
    if (isatty(STDIN_FILENO))
        return fault_set(error, "an agent sends the event on standard input; to set that up, add "
                                "--install claude, codex or gemini");
    file_result result = file_read_rest(STDIN_FILENO, LIMIT_MESSAGE_BYTES, source);
    if (result == FILE_TOO_LARGE)
        return fault_set(error, "the hook's event is larger than the limit of %d MiB",
                         LIMIT_MESSAGE_BYTES >> 20);
    if (result == FILE_UNREADABLE)
        return fault_from_errno(error, "cannot read the hook's event");
    return hook_event_read((span){buffer_string(source), source->length}, pool, event, error);
}

/* Gives the answer in the form that the agents read. It never says "allow", which would skip the
 * user's own prompt for permission. */
static exit_code tell(hook_outcome result, const buffer *text, console *io)
{
    span words = text->failed ? SPAN("vetbox ran out of memory, so this does not pass.\n")
                              : buffer_span(text);
    if (result == HOOK_BLOCK) {
        file_write_all(io->err.descriptor, words);
        return EXIT_ERROR;
    }
    if (result == HOOK_GIVE_UP) {
        buffer_add_string(&io->out.pending, "{\"systemMessage\": ");
        json_add_safe_text(&io->out.pending, text_trimmed(words));
        buffer_add_string(&io->out.pending, "}\n");
    }
    if (result == HOOK_BRIEF) {
        buffer_add_string(&io->out.pending, "{\"hookSpecificOutput\": {\"hookEventName\": "
                                            "\"SessionStart\", \"additionalContext\": ");
        json_add_safe_text(&io->out.pending, text_trimmed(words));
        buffer_add_string(&io->out.pending, "}}\n");
    }
    return EXIT_PASS;
}

static exit_code answer(const arguments *given, console *io)
{
    hook_setting setting = {given->options[CONFIG], given->operands[0], io->known, io->environment};
    buffer source = {0};
    buffer text = {0};
    arena pool = {0};
    hook_event event;
    fault unread;
    on_crash(block_after_crash);
    bool is_read = read_event(&source, &pool, &event, &unread);
    /* A crash does not count as an attempt, so it could block a stop for ever. It blocks only the
     * first. */
    if (event.was_sent_back)
        on_crash(SIG_DFL);
    exit_code code =
        tell(hook_answer(&setting, &event, is_read ? NULL : &unread, &text), &text, io);
    buffer_free(&source);
    buffer_free(&text);
    arena_free(&pool);
    return code;
}

static void add_installed(buffer *out, const installation *done, const hook_client *client)
{
    buffer_add_string(out, done->was_changed ? "wrote the hook to " : "the hook is already in ");
    text_add_escaped(out, span_of(done->file.text));
    buffer_printf(out, "\n%s\n", client->next_step);
    for (size_t i = 0; i < done->cautions.count; i++)
        buffer_printf(out, "%s.\n", done->cautions.each[i]);
    buffer_add_string(out, "A hook advises; only `vetbox run` confines.\n");
}

/* Finds the vetbox command for the settings to call. Under Python, which is known by its own
 * registry, this process is the interpreter. The command then lies beside that, if one environment
 * holds both. */
static bool find_command(const console *io, path_text *found, fault *error)
{
#ifdef __linux__
    if (io->known == &builtin_registry
            ? process_own_program(found)
            : program_invocation_name[0] == '/' &&
                  process_find("vetbox", path_parent(program_invocation_name).text, NULL, found))
        return true;
#endif
    return process_find("vetbox", environment_get(io->environment, "PATH"), NULL, found) ||
           fault_set(error, "cannot find the vetbox command for the hook to call; put it on PATH");
}

static exit_code install(const arguments *given, console *io)
{
    fault error;
    const hook_client *client = hook_client_find(given->options[INSTALL], &error);
    path_text program;
    if (!client || !find_command(io, &program, &error))
        return console_fault(io, NULL, &error);
    hook_entry entry = {client, program.text, .agent_name = given->operands[0],
                        .plugins = io->known->plugins};
    sandbox zones;
    installation done = {0};
    bool ok = config_load(&zones, given->options[CONFIG], io->environment, &error) &&
              hook_install(&zones, entry, &done, &error);
    if (ok)
        add_installed(&io->out.pending, &done, client);
    else
        console_fault(io, done.file.text[0] ? done.file.text : zones.config_path, &error);
    sandbox_free(&zones);
    return ok ? EXIT_PASS : EXIT_ERROR;
}

static exit_code run(const arguments *given, console *io)
{
    return given->options[INSTALL] ? install(given, io) : answer(given, io);
}

const command hook_command = {
    .name = "hook",
    .summary = "answer a hook of Claude Code, Codex or Gemini CLI",
    .operand = "AGENT",
    .options = options,
    .details =
        "Reads one event on standard input. At the start it gives the model each output's brief.\n"
        "Before a tool it checks the paths or the command against the zones. After a write, and\n"
        "when the agent wants to stop, it judges the outputs. Exits 0 to pass, and 2 with a\n"
        "reason to block, which every error does. A hook advises, and an agent can get round it:\n"
        "only `vetbox run` confines, and only that releases.",
    .example = "vetbox hook --install claude agent",
    .run = run,
};
