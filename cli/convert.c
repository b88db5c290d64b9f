/* `vetbox convert`: a document as the JSON that rules see. */
#include "command.h"

#include "arguments.h"
#include "base/text.h"
#include "formats/json_writer.h"
#include "gate/validate/document.h"
#include "gate/validate/loaded_policy.h"
#include "reading.h"

enum { POLICY, INPUT_FORMAT, ENCODING, PROJECT, SHEET, COLUMN, AS_OF };

static const option_spec options[] = {
    [POLICY] = {"--policy", "POLICY", .help = "read DOC as `validate` would under this policy"},
    [INPUT_FORMAT] = INPUT_FORMAT_OPTION,
    [ENCODING] = ENCODING_OPTION,
    [PROJECT] = PROJECT_OPTION,
    [SHEET] = SHEET_OPTION,
    [COLUMN] = COLUMN_OPTION,
    [AS_OF] = AS_OF_OPTION,
    {0},
};

static void add_notes(const reading *document, buffer *out)
{
    for (const reading_note *note = document->first_note; note; note = note->next) {
        buffer_add_string(out, note_severity(note->kind) == SEVERITY_INFO ? "note: " : "warning: ");
        text_add_escaped(out, span_of(note->message));
        buffer_add_byte(out, '\n');
    }
}

static exit_code print_documents(const input *source, const input_settings *settings, moment as_of,
                                 console *io)
{
    document_reader in = {
        .source = source, .settings = settings, .takes_blank = true, .as_of = as_of};
    exit_code code = EXIT_PASS;
    while (code == EXIT_PASS && document_reader_has_next(&in)) {
        reading document;
        fault error;
        if (document_reader_next(&in, &document, &error)) {
            json_write_indented(&io->out, &document.root);
            buffer_add_byte(&io->out.pending, '\n');
            add_notes(&document, &io->err.pending);
        } else {
            code = console_fault(io, input_label(source), &error);
        }
    }
    document_reader_free(&in);
    return code;
}

static exit_code convert(const char *path, reading_flags flags, const input_settings *settings,
                         moment as_of, console *io)
{
    input source = input_as_flagged(ROLE_DOCUMENT, path, flags);
    exit_code code = print_documents(&source, settings, as_of, io);
    input_free(&source);
    return code;
}

static exit_code run(const arguments *given, console *io)
{
    fault error;
    reading_flags flags = {given->options[INPUT_FORMAT], given->options[ENCODING],
                           given->options[PROJECT], .sheet = given->options[SHEET],
                           given->lists[COLUMN].each};
    moment as_of = {0};
    if (!reading_flags_check(flags, &error) ||
        !arguments_read_as_of(given->options[AS_OF], &as_of, &error))
        return console_fault(io, NULL, &error);
    if (!given->options[POLICY])
        return convert(given->operands[0], flags, &(input_settings){0}, as_of, io);
    loaded_policy loaded;
    exit_code code = loaded_policy_start(&loaded, policy_input(given->options[POLICY]), io->known)
                         ? convert(given->operands[0], flags, &loaded.rules.input,
                                   loaded_policy_settle_date(&loaded, as_of), io)
                         : console_fault(io, input_label(&loaded.source), &loaded.error);
    loaded_policy_free(&loaded);
    return code;
}

const command convert_command = {
    .name = "convert",
    .summary = "print a document as the JSON that rules see",
    .operand = "DOC",
    .options = options,
    .details = "Prints the document as the JSON that rules see: numbers exact, and dates as\n"
               "ISO 8601 text. A spreadsheet is mapped by the policy's [input] table, and what\n"
               "was left out is said on standard error. Exits 2 if it cannot be read.",
    .example = "vetbox convert budget.csv --policy builtin:budget",
    .run = run,
};
