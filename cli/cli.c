#include "cli.h"

#include "arguments.h"
#include "base/environment.h"
#include "base/suggest.h"
#include "base/system/file.h"
#include "help.h"

#include <errno.h>
#include <unistd.h>

static exit_code parse_and_run(const command *chosen, char **words, console *io)
{
    arena pool = {0};
    arguments given;
    fault error;
    exit_code code = EXIT_PASS;
    if (!arguments_parse(chosen, words, &pool, &given, &error)) {
        console_fault(io, NULL, &error);
        code = chosen->misuse_code ? chosen->misuse_code : EXIT_ERROR;
        help_add_usage(&io->err.pending, chosen);
    } else if (given.wants_help) {
        help_add_command(&io->out.pending, chosen);
    } else {
        code = chosen->run(&given, io);
    }
    arena_free(&pool);
    return code;
}

static exit_code find_and_run(char **words, console *io)
{
    exit_code code;
    if (run_opening_flag(words, io, &code))
        return code;
    suggestion hint = {.typed = span_of(words[0])};
    for (const command *const *each = all_commands; *each; each++) {
        if (span_is(hint.typed, (*each)->name))
            return parse_and_run(*each, words + 1, io);
        suggestion_offer(&hint, span_of((*each)->name));
    }
    return console_error(io, "unknown command %s%s", text_quote(hint.typed).text,
                         suggestion_or_choices(&hint).text);
}

static exit_code dispatch(char **words, console *io)
{
    if (!words[0]) {
        help_add_overview(&io->err.pending, all_commands);
        return console_error(io, "no command is given");
    }
    if (is_help_flag(words[0]))
        help_add_overview(&io->out.pending, all_commands);
    else if (strcmp(words[0], "--version") == 0)
        buffer_add_string(&io->out.pending, "vetbox " VETBOX_VERSION "\n");
    else
        return find_and_run(words, io);
    return EXIT_PASS;
}

int cli_main(char **words, const registry *known, int out, int err)
{
    console io = {
        .out.descriptor = out, .err.descriptor = err, .known = known, .environment = environ};
    exit_code code = dispatch(words, &io);
    if (!output_flush(&io.out))
        code = console_error(&io, "cannot write to standard output: %s", errno_text(errno));
    console_close(&io);
    return code;
}
