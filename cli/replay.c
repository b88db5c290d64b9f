#include "command.h"

#include "arguments.h"
#include "formats.h"
#include "gate/replay/html_replay.h"
#include "gate/replay/report.h"

enum { POLICY, DOCUMENT, BASELINE, AS_OF, EXPECT, REQUIRE_PASS, SIGNERS, FORMAT, OUTPUT, JSON };
enum { AS_TEXT, AS_JSON, AS_HTML };

static const char *replay_format_at(size_t index)
{
    static const char *const names[] = {"text", "json", "html", NULL};
    return names[index];
}

static const option_spec options[] = {
    [POLICY] = {"--policy", "POLICY",
                .help = "demand this policy, with its parents, schemas and fixed date"},
    [DOCUMENT] = {"--document", "DOC",
                  .help = "demand that the trace holds this document; a run must have released it"},
    [BASELINE] = {"--baseline", "FILE", .help = "demand that the trace holds this baseline"},
    [AS_OF] = {"--as-of", "DATE", .help = "demand that it was judged as of this date"},
    [EXPECT] = {"--expect", "HASH", .help = "demand this last hash, which `validate` printed"},
    [REQUIRE_PASS] = {"--require-pass", .help = "demand that the verdict is a pass"},
    [SIGNERS] = {"--signers", "FILE", .help = "demand a signature by one of these allowed signers"},
    [FORMAT] = {"--format", "FORMAT", .help = "text (the default), json or html",
                .choice = replay_format_at},
    [OUTPUT] = OUTPUT_OPTION,
    [JSON] = {"--json", .help = "short for --format json"},
    {0},
};

static exit_code replay_as(size_t format, const arguments *given, console *io)
{
    replay_page page;
    replay_page_start(&page);
    replay_pins pins = {
        .policy = given->options[POLICY],
        .document = given->options[DOCUMENT],
        .baseline = given->options[BASELINE],
        .last_hash = given->options[EXPECT],
        .require_pass = given->options[REQUIRE_PASS] != NULL,
        .signers = given->options[SIGNERS],
        .environment = io->environment,
        .observer = format == AS_HTML ? &page.observer : NULL,
    };
    replay_result replayed;
    const char *culprit = NULL;
    fault error;
    buffer *out = &io->out.pending;
    bool has_answer =
        arguments_read_as_of(given->options[AS_OF], &pins.as_of, &error) &&
        replay_trace(given->operands[0], pins, io->known, &replayed, &culprit, &error);
    if (format == AS_HTML) {
        replay_page_write(&page, given->operands[0], &replayed, has_answer ? NULL : &error,
                          &io->out);
    } else if (format == AS_JSON) {
        replay_add_json(out, has_answer ? &replayed : NULL, &error);
    } else if (has_answer) {
        replay_add_text(out, &replayed);
    }
    replay_page_free(&page);
    if (!has_answer)
        return console_fault(io, culprit, &error);
    return replay_is_sound(&replayed) ? EXIT_PASS : EXIT_FAIL;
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
               "that you mean. Exits 0 if it holds, 1 if it diverges and 2 on an error.",
    .example =
        "vetbox replay run.jsonl --policy builtin:schedule --document schedule.json --require-pass",
    .run = run,
};
