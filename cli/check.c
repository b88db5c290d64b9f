/* `vetbox check`: one question to the zones, about a path or a shell line. */
#include "agent.h"
#include "command.h"

#include "run/config.h"
#include "run/question.h"

enum { WRITE = ASK_WRITE, READ = ASK_READ, COMMAND = ASK_COMMAND, CONFIG, JSON };

static const option_spec options[] = {
    [WRITE] = {"--write", "PATH", .help = "may the agent write this path?"},
    [READ] = {"--read", "PATH", .help = "may it read this path?"},
    [COMMAND] = {"--command", "LINE", .help = "may it run this shell line?"},
    [CONFIG] = CONFIG_OPTION,
    [JSON] = {"--json", .help = "answer as JSON"},
    {0},
};

static exit_code run(const arguments *given, console *io)
{
    size_t asked = 0;
    question_kind kind = ASK_WRITE;
    for (question_kind each = ASK_WRITE; each <= ASK_COMMAND; each++) {
        asked += given->options[each] != NULL;
        kind = given->options[each] ? each : kind;
    }
    if (asked != 1)
        return console_error(io, "give one of --read PATH, --write PATH and --command LINE");
    sandbox zones;
    decision answer;
    fault error;
    exit_code code = EXIT_ERROR;
    if (config_load(&zones, given->options[CONFIG], io->environment, &error) &&
        question_ask(&zones, given->operands[0], kind, given->options[kind], &answer, &error)) {
        question_add_answer(&io->out.pending, &answer, given->options[JSON] != NULL);
        buffer_add_byte(&io->out.pending, '\n');
        code = answer.allowed ? EXIT_PASS : EXIT_FAIL;
    } else {
        console_fault(io, zones.config_path, &error);
    }
    sandbox_free(&zones);
    return code;
}

const command check_command = {
    .name = "check",
    .summary = "say whether an agent may read, write or run something",
    .operand = "AGENT",
    .options = options,
    .details =
        "Answers by the zones of " CONFIG_NAME ", and does nothing. A path need not exist.\n"
        "For a command this is advice: only `vetbox run` confines. Exits 0 if it is allowed,\n"
        "1 if it is refused and 2 on an error.",
    .example = "vetbox check agent --command 'make test > test.log'",
    .run = run,
};
