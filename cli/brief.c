/* `vetbox brief`: what to tell a model of a policy before it writes. */
#include "command.h"

#include "arguments.h"
#include "base/suggest.h"
#include "gate/brief/brief.h"
#include "gate/validate/loaded_policy.h"

enum { FORMAT, AS_OF };

static const option_spec options[] = {
    [FORMAT] = {"--format", "FORMAT", "text (the default), schema or strict-schema",
                .choice = brief_format_at},
    [AS_OF] = {"--as-of", "DATE", .help = "try the example as of this date"},
    {0},
};

static exit_code run(const arguments *given, console *io)
{
    size_t format = BRIEF_TEXT;
    moment as_of;
    fault error;
    if ((given->options[FORMAT] &&
         !choice_find("format", brief_format_at, given->options[FORMAT], &format, &error)) ||
        !arguments_read_as_of(given->options[AS_OF], &as_of, &error))
        return console_fault(io, NULL, &error);
    loaded_policy loaded;
    exit_code code = EXIT_PASS;
    if (!loaded_policy_start(&loaded, policy_input(given->operands[0]), io->known))
        code = console_fault(io, input_label(&loaded.source), &loaded.error);
    else if (!brief_add(&io->out.pending, &loaded.rules, (brief_format)format,
                        loaded_policy_settle_date(&loaded, as_of), &error))
        code = console_fault(io, input_label(&loaded.source), &error);
    loaded_policy_free(&loaded);
    return code;
}

const command brief_command = {
    .name = "brief",
    .summary = "print what to tell a model before it writes a document",
    .operand = "POLICY",
    .options = options,
    .details = "Prints the shape that a policy expects, each rule in words with its limits, and a\n"
               "small example. The format schema is a JSON Schema that every passing document\n"
               "meets. The format strict-schema is one for the structured outputs of OpenAI and\n"
               "Anthropic. A document that fits a schema must still be validated.",
    .example = "vetbox brief builtin:schedule_draft",
    .run = run,
};
