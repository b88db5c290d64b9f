/* `vetbox schedule` and `vetbox compare`. */
#include "command.h"

#include "formats.h"
#include "gate/review/comparison_page.h"
#include "gate/review/fill.h"
#include "gate/review/review.h"
#include "gate/validate/loaded_policy.h"
#include "reading.h"

enum { INPUT_FORMAT, ENCODING, PROJECT, ALL, JSON, POLICY, BASELINE_PROJECT, FORMAT, OUTPUT };
enum { FILL = POLICY + 1 };
enum { MOST_LISTED = 50 };

/* clang-format off */
#define SHARED_OPTIONS \
    [INPUT_FORMAT] = INPUT_FORMAT_OPTION, \
    [ENCODING] = ENCODING_OPTION, \
    [PROJECT] = PROJECT_OPTION, \
    [ALL] = {"--all", .help = "list everything, and not only the first 50 of each sort"}, \
    [JSON] = {"--json", .help = "print one line of JSON, with everything"}
/* clang-format on */

static const option_spec schedule_options[] = {
    SHARED_OPTIONS,
    [POLICY] = {"--policy", "POLICY", .help = "for --fill: the contract; default: " FILL_POLICY},
    [FILL] = {"--fill", .help = "print an agent's draft with its dates filled in"},
    {0},
};

static const option_spec compare_options[] = {
    SHARED_OPTIONS,
    [POLICY] = {"--policy", "POLICY", .help = "read sheets as `validate` would under this policy"},
    [BASELINE_PROJECT] = {"--baseline-project", "NAME", .help = "the project to read of OLD"},
    [FORMAT] = {"--format", "FORMAT", .help = "text (the default), json or html",
                .choice = comparison_format_at},
    [OUTPUT] = OUTPUT_OPTION,
    {0},
};

static reading_flags flags_of(const arguments *given)
{
    return (reading_flags){given->options[INPUT_FORMAT], given->options[ENCODING],
                           given->options[PROJECT],
                           .baseline_project = given->options[BASELINE_PROJECT]};
}

/* Prints the error. With --format html it makes a page of it too, since a page's reader does not
 * see standard error. */
static exit_code report_error(const input *culprit, const fault *error, comparison_format format,
                              console *io)
{
    if (format == COMPARISON_AS_HTML)
        comparison_add_error_page(&io->out.pending, input_label(culprit), error);
    return console_fault(io, input_label(culprit), error);
}

/* Prints the review, or `error` unless that is NULL. It frees the review. */
static exit_code report_review(const arguments *given, review *done, const fault *error,
                               comparison_format format, console *io)
{
    exit_code code = review_agrees(done) ? EXIT_PASS : EXIT_FAIL;
    if (error)
        code = report_error(done->at_fault, error, format, io);
    else
        review_write(&io->out, done, format, given->options[ALL] ? SIZE_MAX : MOST_LISTED);
    review_free(done);
    return code;
}

static exit_code fill(const arguments *given, const input *draft, console *io)
{
    const char *named = given->options[POLICY];
    loaded_policy contract;
    filled_draft done = {0};
    fault error;
    loaded_policy_start(&contract, policy_input(named ? named : FILL_POLICY), io->known);
    exit_code code = EXIT_PASS;
    if (fill_draft(&done, &contract, draft, &error))
        buffer_add(&io->out.pending, buffer_span(&done.text));
    else
        code = console_fault(io, input_label(done.at_fault), &error);
    buffer_add(&io->err.pending, buffer_span(&done.feedback));
    filled_draft_free(&done);
    loaded_policy_free(&contract);
    return code;
}

static exit_code recompute(const arguments *given, const input *document, console *io)
{
    fault error;
    review done = {0};
    bool ok = review_schedule(&done, document, &error);
    return report_review(given, &done, ok ? NULL : &error,
                         given->options[JSON] ? COMPARISON_AS_JSON : COMPARISON_AS_TEXT, io);
}

static exit_code run_schedule(const arguments *given, console *io)
{
    fault error;
    reading_flags flags = {given->options[INPUT_FORMAT], given->options[ENCODING],
                           .project = given->options[PROJECT]};
    if (given->options[POLICY] && !given->options[FILL])
        return console_error(io, "--policy goes with --fill");
    if (!reading_flags_check(flags, &error))
        return console_fault(io, NULL, &error);
    input document = input_as_flagged(ROLE_DOCUMENT, given->operands[0], flags);
    exit_code code = (given->options[FILL] ? fill : recompute)(given, &document, io);
    input_free(&document);
    return code;
}

static exit_code compare(const arguments *given, const input_settings *settings,
                         comparison_format format, console *io)
{
    fault error;
    input old = input_from_file(ROLE_BASELINE, given->operands[0]);
    input_apply_flags_to_baseline(&old, flags_of(given));
    input new = input_as_flagged(ROLE_DOCUMENT, given->operands[1], flags_of(given));
    review done = {0};
    bool ok = review_changes(&done, &old, &new, settings, &error);
    exit_code code = report_review(given, &done, ok ? NULL : &error, format, io);
    input_free(&old);
    input_free(&new);
    return code;
}

static bool check_report_spares(const arguments *given, const loaded_policy *loaded, fault *error)
{
    const char *path = given->options[OUTPUT];
    bool ok = report_file_spares(path, given->operands[0], error) &&
              report_file_spares(path, given->operands[1], error) &&
              report_file_spares(path, given->options[POLICY], error);
    for (const attachment *file = loaded ? loaded->files.first : NULL; ok && file;
         file = file->next)
        ok = report_file_spares(path, file->source.path, error);
    return ok;
}

/* Compares into the file of --output, where even an error replaces an earlier report. `loaded` is
 * NULL if no policy was given. */
static exit_code compare_into_report(const arguments *given, const loaded_policy *loaded,
                                     comparison_format format, console *io)
{
    report_file file;
    fault error;
    if (!check_report_spares(given, loaded, &error) ||
        !report_file_open(&file, given->options[OUTPUT], io, &error))
        return console_fault(io, NULL, &error);
    file.has_no_verdict = true;
    exit_code code = loaded && !loaded->is_valid
                         ? report_error(&loaded->source, &loaded->error, format, io)
                         : compare(given, loaded ? &loaded->rules.input : NULL, format, io);
    return report_file_close(&file, code, io);
}

static exit_code run_compare(const arguments *given, console *io)
{
    fault error;
    size_t format;
    if (given->operand_count != 2)
        return console_error(io, "compare takes two files: the earlier update, and then the later");
    if (!reading_flags_check(flags_of(given), &error) ||
        !format_choose(comparison_format_at, given->options[FORMAT], given->options[JSON], &format,
                       &error))
        return console_fault(io, NULL, &error);
    if (!given->options[POLICY])
        return compare_into_report(given, NULL, (comparison_format)format, io);
    loaded_policy loaded;
    loaded_policy_start(&loaded, policy_input(given->options[POLICY]), io->known);
    exit_code code = compare_into_report(given, &loaded, (comparison_format)format, io);
    loaded_policy_free(&loaded);
    return code;
}

const command schedule_command = {
    .name = "schedule",
    .summary = "recompute a P6 or MS Project schedule, or fill in a draft's dates",
    .operand = "FILE",
    .options = schedule_options,
    .details = "Schedules the file again from its logic, durations, calendars and progress. It\n"
               "prints the finish, the longest path, and each task whose stored dates or floats\n"
               "differ, first causes first. Exits 0 if all agrees, 1 if anything differs or\n"
               "cannot be assessed, and 2 if the file cannot be scheduled.\n"
               "With --fill it takes a draft in JSON, and prints it with the dates that its logic\n"
               "gives. What else is wrong with the draft goes to standard error.",
    .example = "vetbox schedule update.xer",
    .run = run_schedule,
};

const command compare_command = {
    .name = "compare",
    .summary = "list what changed between two updates of a schedule",
    .operand = "OLD NEW",
    .takes_two = true,
    .options = compare_options,
    .details = "Lists the changes to tasks, links, calendars, options and actual dates. Ordinary\n"
               "progress is no change. It splits the move of the finish into what progress and\n"
               "what revision caused. It judges nothing, so it exits 0, or 2 on an error; use\n"
               "`validate NEW --baseline OLD --policy builtin:schedule_review` for a verdict.",
    .example = "vetbox compare march.xer april.xer --format html --output changes.html",
    .run = run_compare,
};
