/* `vetbox validate`: checks its flags, lists the documents, and has src/gate/validate judge
 * them. */
#include "command.h"

#include "arguments.h"
#include "base/system/pipeline.h"
#include "formats.h"
#include "gate/validate/batch.h"
#include "gate/validate/references.h"
#include "own_files.h"
#include "progress.h"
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
    TRACE,
    TRACE_DIR,
    SIGN,
    FORMAT,
    OUTPUT,
    JSON,
    VERBOSE,
    JOBS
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
    [TRACE] = {"--trace", "FILE", .help = "write the trace of the one document"},
    [TRACE_DIR] = {"--trace-dir", "DIR", .help = "write each document's trace, named by its hash"},
    [SIGN] = {"--sign", "KEY", .help = "sign each trace with this SSH key, into TRACE.sig"},
    [FORMAT] = {"--format", "FORMAT",
                .help = "text, json, feedback, html, csv, portfolio, sarif, junit or github",
                .choice = format_name_at},
    [OUTPUT] = OUTPUT_OPTION,
    [JSON] = {"--json", .help = "short for --format json: one object for each document"},
    [VERBOSE] = {"--verbose", .help = "show passing checks too", .short_name = "-v"},
    [JOBS] = {"--jobs", "N", .help = "how many threads to use; default: one for each core"},
    {0},
};

static trace_destination destination(const arguments *given)
{
    return (trace_destination){.file = given->options[TRACE], .folder = given->options[TRACE_DIR]};
}

static bool check_arguments(const arguments *given, fault *error)
{
    trace_destination where = destination(given);
    if (where.file && where.folder)
        return fault_set(error, "give --trace or --trace-dir, not both");
    if (where.file && (given->operand_count > 1 || path_is_folder(given->operands[0])))
        return fault_set(error, "--trace holds one document; for several, use --trace-dir DIR");
    if (given->options[SIGN] && !where.file && !where.folder)
        return fault_set(error, "--sign signs a trace; add --trace FILE or --trace-dir DIR");
    const char *baseline = given->options[BASELINE];
    size_t from_standard_input = strcmp(given->options[POLICY], "-") == 0;
    from_standard_input += baseline && strcmp(baseline, "-") == 0;
    for (size_t i = 0; i < given->operand_count; i++)
        from_standard_input += strcmp(given->operands[i], "-") == 0;
    if (from_standard_input > 1)
        return fault_set(error, "standard input can be read only once, and - is given twice");
    return trace_destination_spares(where, given->operands[0], error) &&
           (!baseline || trace_destination_spares(where, baseline, error)) &&
           (!given->options[SIGN] || trace_destination_spares(where, given->options[SIGN], error));
}

/* A plugin may not expect threads, so it gets them only if they are asked for. */
static bool read_jobs(const char *typed, const registry *known, size_t *threads, fault *error)
{
    if (!typed) {
        *threads = known->plugins.count ? 1 : pipeline_processor_count();
        return true;
    }
    value number = value_make(VALUE_NUMBER, typed, strlen(typed), 0);
    return (value_to_count(&number, threads) && *threads >= 1 && *threads <= LIMIT_JOBS) ||
           fault_set(error, "--jobs takes a number from 1 to %d", LIMIT_JOBS);
}

typedef struct {
    console *io;
    progress shown;
    size_t done;
    size_t verdicts[VERDICT_PASS + 1];
} tally;

static void count_document(void *context, verdict result)
{
    tally *so_far = context;
    so_far->verdicts[result]++;
    progress_flush(&so_far->shown, so_far->io, ++so_far->done);
}

static exit_code validate_all(batch job, console *io)
{
    tally total = {.io = io, .shown = progress_start(io, job.count)};
    job.after_each = count_document;
    job.context = &total;
    batch_run(&job);
    report_finish(job.shown_as);
    const size_t *verdicts = total.verdicts;
    if (job.shown_as->style.is_batch && job.shown_as->format == &text_report_format)
        buffer_printf(&io->out.pending, "documents: %zu  (%zu passed, %zu failed, %zu errors)\n",
                      job.count, verdicts[VERDICT_PASS], verdicts[VERDICT_FAIL],
                      verdicts[VERDICT_ERROR]);
    if (verdicts[VERDICT_ERROR])
        return EXIT_ERROR;
    return verdicts[VERDICT_FAIL] ? EXIT_FAIL : EXIT_PASS;
}

static bool check_report_spares(const arguments *given, const batch *job, fault *error)
{
    const char *path = given->options[OUTPUT];
    const size_t named[] = {POLICY, BASELINE, TRACE, SIGN};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(named); i++)
        ok = report_file_spares(path, given->options[named[i]], error);
    for (size_t i = 0; ok && i < job->count; i++)
        ok = report_file_spares(path, job->documents[i].path, error);
    for (const attachment *file = job->loaded->files.first; ok && file; file = file->next)
        ok = report_file_spares(path, file->source.path, error);
    return ok;
}

static bool check_references_spared(const arguments *given, const batch *job, fault *error)
{
    const reference_set *references = job->work.references;
    bool ok = true;
    for (size_t i = 0; ok && i < references->count; i++) {
        const char *path = references->each[i].source.path;
        ok = trace_destination_spares(job->where, path, error) &&
             report_file_spares(given->options[OUTPUT], path, error);
    }
    return ok;
}

static exit_code report_on_all(const arguments *given, batch *job, console *io)
{
    report_file file;
    fault error;
    if (!trace_destination_spares_policy(job->where, job->loaded, &error) ||
        !check_report_spares(given, job, &error) || !check_references_spared(given, job, &error) ||
        !report_file_open(&file, given->options[OUTPUT], io, &error))
        return console_fault(io, NULL, &error);
    job->shown_as->style.colour = console_has_colour(io);
    exit_code code = report_file_close(&file, validate_all(*job, io), io);
    references_add_unused(&io->err.pending, job->loaded, job->work,
                          input_format_as_flagged(job->documents[0].path, job->flags)->family);
    return code;
}

/* Folders are listed before anything is written, and once the policy has named its own files. */
static exit_code list_and_report(const arguments *given, batch job, console *io)
{
    own_files own = {&job, given->options[OUTPUT], io->out.descriptor};
    document_list found = {own_files_include, .context = &own};
    buffer left_out = {0};
    for (size_t i = 0; i < given->operand_count; i++)
        document_list_add(&found, given->operands[i]);
    document_list_add_left_out(&left_out, &found);
    if (left_out.length)
        buffer_printf(&io->err.pending, "note: left out: %s\n", buffer_string(&left_out));
    job.documents = document_list_each(&found);
    job.count = document_list_count(&found);
    job.shown_as->style.is_batch = job.count > 1 || found.has_folder;
    job.shown_as->style.left_out = buffer_span(&left_out);
    exit_code code = found.failed || left_out.failed ? console_error(io, OUT_OF_MEMORY)
                                                     : report_on_all(given, &job, io);
    buffer_free(&left_out);
    document_list_free(&found);
    return code;
}

/* A policy that does not load still gets a report and a trace, so that no earlier ones are left in
 * their place. */
static exit_code load_and_validate(const arguments *given, batch *job, console *io)
{
    input baseline = {0};
    if (given->options[BASELINE]) {
        baseline = input_from_file(ROLE_BASELINE, given->options[BASELINE]);
        input_apply_flags_to_baseline(&baseline, job->flags);
        job->work.baseline = &baseline;
    }
    loaded_policy loaded;
    job->loaded = &loaded;
    loaded_policy_start(&loaded, policy_input(given->options[POLICY]), io->known);
    job->work.as_of = loaded_policy_settle_date(job->loaded, job->work.as_of);
    exit_code code = list_and_report(given, *job, io);
    loaded_policy_free(&loaded);
    job->loaded = NULL;
    job->work.baseline = NULL;
    input_free(&baseline);
    return code;
}

static exit_code run(const arguments *given, console *io)
{
    fault error;
    trace_signer signer;
    report shown_as;
    batch job = {
        .shown_as = &shown_as,
        .flags = {given->options[INPUT_FORMAT], given->options[ENCODING], given->options[PROJECT],
                  given->options[BASELINE_PROJECT], given->options[SHEET],
                  given->lists[COLUMN].each},
        .where = destination(given),
    };
    job.where.signer = given->options[SIGN] ? &signer : NULL;
    size_t format;
    if (!format_choose(format_name_at, given->options[FORMAT], given->options[JSON], &format,
                       &error) ||
        !check_arguments(given, &error) || !reading_flags_check(job.flags, &error) ||
        !arguments_read_as_of(given->options[AS_OF], &job.work.as_of, &error) ||
        !read_jobs(given->options[JOBS], io->known, &job.work.threads, &error) ||
        (job.where.signer &&
         !signer_start(&signer, given->options[SIGN], io->environment, NULL, &error)))
        return console_fault(io, NULL, &error);
    report_style style = {.verbose = given->options[VERBOSE] != NULL};
    report_start(&shown_as, format_at(format), style, &io->out, &io->err.pending);
    reference_set references = {0};
    job.work.references = &references;
    exit_code code = references_read_files(&references, given->lists[REF].each, &error)
                         ? load_and_validate(given, &job, io)
                         : console_fault(io, NULL, &error);
    references_free(&references);
    report_free(&shown_as);
    return code;
}

const command validate_command = {
    .name = "validate",
    .summary = "check documents against a policy",
    .operand = "DOC",
    .takes_many = true,
    .options = options,
    .details = "Checks each document against the policy. The extension picks the input format.\n"
               "Any other is JSON, and so is -, standard input. A folder stands for every file\n"
               "in it, at any depth, that has one of the extensions. Exits 0 on a pass, 1 on a\n"
               "fail and 2 on an error; with several documents the worst one counts.",
    .lists_readers = true,
    .example = "vetbox validate schedule.json --policy builtin:schedule --trace run.jsonl",
    .run = run,
};
