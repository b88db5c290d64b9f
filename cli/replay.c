/* `vetbox replay`: turns its flags into pins, and has src/gate/replay check the trace. */
#include "command.h"

#include "base/memory.h"
#include "formats.h"
#include "gate/replay/shown.h"
#include "reading.h"

enum {
    POLICY,
    DOCUMENT,
    BASELINE,
    BASELINE_PROJECT,
    REF,
    INPUT_FORMAT,
    AS_OF,
    COMMIT,
    EXPECT,
    REQUIRE_PASS,
    SIGNERS,
    FORMAT,
    OUTPUT,
    JSON
};

static const option_spec options[] = {
    [POLICY] = {"--policy", "POLICY",
                .help = "demand this policy, with its parents, schemas and fixed date"},
    [DOCUMENT] = {"--document", "DOC",
                  .help = "demand that the trace holds this document; a run must have released it"},
    [BASELINE] = {"--baseline", "FILE", .help = "demand that the trace holds this baseline"},
    [BASELINE_PROJECT] = {"--baseline-project", "NAME",
                          .help = "demand that this project was the baseline"},
    [REF] = {"--ref", "NAME=FILE", "demand that the trace holds this reference", .repeats = true},
    [INPUT_FORMAT] = {"--input-format", "FORMAT",
                      "demand that the document was read in this format",
                      .choice = input_format_at},
    [AS_OF] = {"--as-of", "DATE", .help = "demand that it was judged as of this date"},
    [COMMIT] = {"--commit", "REV", .help = "demand that this commit is the change that passed"},
    [EXPECT] = {"--expect", "HASH", .help = "demand this last hash, which `validate` printed"},
    [REQUIRE_PASS] = {"--require-pass",
                      .help = "demand a pass, both as recorded and by today's rules"},
    [SIGNERS] = {"--signers", "FILE", .help = "demand a signature by one of these allowed signers"},
    [FORMAT] = {"--format", "FORMAT", .help = "text (the default), json or html",
                .choice = replay_format_at},
    [OUTPUT] = OUTPUT_OPTION,
    [JSON] = {"--json", .help = "short for --format json"},
    {0},
};

static exit_code replay_as(size_t format, const arguments *given, console *io)
{
    replay_pins pins = {
        .policy = given->options[POLICY],
        .document = given->options[DOCUMENT],
        .baseline = given->options[BASELINE],
        .baseline_project = given->options[BASELINE_PROJECT],
        .references = given->lists[REF].each,
        .input_format = given->options[INPUT_FORMAT],
        .as_of = given->options[AS_OF],
        .as_of_name = options[AS_OF].name,
        .commit = given->options[COMMIT],
        .last_hash = given->options[EXPECT],
        .require_pass = given->options[REQUIRE_PASS] != NULL,
        .signers = given->options[SIGNERS],
        .environment = io->environment,
    };
    trace_source source = {.path = given->operands[0]};
    const char *culprit;
    fault error;
    replay_result *replayed = replay_and_report(source, pins, io->known, (replay_format)format,
                                                &io->out, &culprit, &error);
    if (!replayed)
        return console_fault(io, culprit, &error);
    bool is_sound = replay_is_sound(replayed);
    memory_free(replayed);
    return is_sound ? EXIT_PASS : EXIT_FAIL;
}

static exit_code run(const arguments *given, console *io)
{
    const char *path = given->options[OUTPUT];
    const size_t named[] = {POLICY, DOCUMENT, BASELINE, SIGNERS};
    size_t format;
    report_file file;
    fault error;
    bool ok = format_choose(replay_format_at, given->options[FORMAT], given->options[JSON], &format,
                            &error) &&
              report_file_spares(path, given->operands[0], &error);
    for (size_t i = 0; ok && i < COUNT_OF(named); i++)
        ok = report_file_spares(path, given->options[named[i]], &error);
    for (const char **typed = given->lists[REF].each; ok && typed && *typed; typed++) {
        span name;
        const char *pinned;
        ok = reference_split(*typed, &name, &pinned, &error) &&
             report_file_spares(path, pinned, &error);
    }
    if (!ok || !report_file_open(&file, path, io, &error))
        return console_fault(io, NULL, &error);
    return report_file_close(&file, replay_as(format, given, io), io);
}

const command replay_command = {
    .name = "replay",
    .summary = "check a trace's chain and recompute its verdict",
    .operand = "TRACE",
    .options = options,
    .details = "Checks the hash chain, evaluates the embedded inputs again and demands the same\n"
               "records. Anyone can make a sound trace from inputs of their own, so pin the ones\n"
               "that you mean. Exits 0 if it holds, 2 on an error, and 1 if it diverges or is\n"
               "superseded: vetbox has been corrected since, and now gives another verdict.",
    .example =
        "vetbox replay run.jsonl --policy builtin:schedule --document schedule.json --require-pass",
    .run = run,
};
