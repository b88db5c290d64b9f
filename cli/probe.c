/* `vetbox probe`: the damage to a document that its policy still passes. */
#include "command.h"

#include "arguments.h"
#include "gate/probe/probe.h"
#include "gate/validate/references.h"
#include "reading.h"

enum {
    POLICY,
    INPUT_FORMAT,
    ENCODING,
    PROJECT,
    SHEET,
    COLUMN,
    BASELINE,
    BASELINE_PROJECT,
    REF,
    AS_OF,
    ALL,
    JSON
};

static const option_spec options[] = {
    [POLICY] = POLICY_OPTION,
    [INPUT_FORMAT] = INPUT_FORMAT_OPTION,
    [ENCODING] = ENCODING_OPTION,
    [PROJECT] = PROJECT_OPTION,
    [SHEET] = SHEET_OPTION,
    [COLUMN] = COLUMN_OPTION,
    [BASELINE] = BASELINE_OPTION,
    [BASELINE_PROJECT] = BASELINE_PROJECT_OPTION,
    [REF] = REF_OPTION,
    [AS_OF] = AS_OF_OPTION,
    [ALL] = {"--all", .help = "also try the damage that the policy declares free"},
    [JSON] = {"--json", .help = "print one line of JSON, with every survivor"},
    {0},
};

static exit_code probe(const arguments *given, submission work, console *io)
{
    loaded_policy loaded;
    probe_result result;
    fault error;
    loaded_policy_start(&loaded, policy_input(given->options[POLICY]), io->known);
    references_add_unused(&io->err.pending, &loaded, work, input_format_of(work.document)->family);
    exit_code code = EXIT_ERROR;
    if (probe_document(&loaded, work, given->options[ALL] != NULL, &result, &error)) {
        (given->options[JSON] ? probe_add_json : probe_add_text)(&io->out.pending, &result,
                                                                 SIZE_MAX);
        buffer_add_string(&io->out.pending, given->options[JSON] ? "\n" : "");
        code = result.survivor_count ? EXIT_FAIL : EXIT_PASS;
    } else {
        console_fault(io, input_label(result.at_fault), &error);
    }
    probe_result_free(&result);
    loaded_policy_free(&loaded);
    return code;
}

static exit_code run(const arguments *given, console *io)
{
    fault error;
    reading_flags flags = {given->options[INPUT_FORMAT], given->options[ENCODING],
                           given->options[PROJECT],      given->options[BASELINE_PROJECT],
                           given->options[SHEET],        given->lists[COLUMN].each};
    submission work = {0};
    if (!reading_flags_check(flags, &error) ||
        !arguments_read_as_of(given->options[AS_OF], &work.as_of, &error))
        return console_fault(io, NULL, &error);
    input document = input_as_flagged(ROLE_DOCUMENT, given->operands[0], flags);
    input baseline = {0};
    work.document = &document;
    if (given->options[BASELINE]) {
        baseline = input_from_file(ROLE_BASELINE, given->options[BASELINE]);
        input_apply_flags_to_baseline(&baseline, flags);
        work.baseline = &baseline;
    }
    reference_set references = {0};
    work.references = &references;
    exit_code code = references_read_files(&references, given->lists[REF].each, &error)
                         ? probe(given, work, io)
                         : console_fault(io, NULL, &error);
    references_free(&references);
    input_free(&document);
    input_free(&baseline);
    return code;
}

const command probe_command = {
    .name = "probe",
    .summary = "find the damage to a document that a policy does not catch",
    .operand = "DOC",
    .options = options,
    .details = "Takes a document that passes, damages it in one place at a time, and lists the\n"
               "damage that still passes. Close each gap with a rule, or declare it free under\n"
               "[probe] in the policy. The file is not changed. Exits 0 if nothing survives, 1\n"
               "if something does, and 2 if the document itself does not pass.",
    .example = "vetbox probe schedule.json --policy site.toml",
    .run = run,
};
