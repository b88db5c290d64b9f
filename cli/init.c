/* `vetbox init`: a commented vetbox.toml and a policy to start from, or with --from a policy that
 * is drafted from a spreadsheet. */
#include "command.h"

#include "base/pieces.h"
#include "base/text.h"
#include "gate/starter/starter.h"
#include "reading.h"
#include "run/config.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char config_text[] =
    "# Who may do what. Paths start at the project root, and ~ is your home.\n"
    "# `vetbox run --dry-run agent` shows the result.\n"
    "\n"
    "[sandbox]\n"
    "hide = [\"**/.env\", \"**/*.key\"]      # no agent can open those that exist at its start\n"
    "# project_root = \".\"                # the default is this file's folder\n"
    "# framework_root = \"framework\"      # the code that runs the agents; hidden too\n"
    "# runtime = [\"/opt/tools\"]          # more read-only tools\n"
    "# block = [\"terraform\"]             # more blocked commands\n"
    "# mode = \"landlock\"                 # weaker, for where `vetbox doctor` says that \"full\" "
    "fails\n"
    "\n"
    "[agents.agent]\n"
    "path = \"agent\"                      # its territory, made at the first run\n"
    "# reads = \"listed\"                  # read only the territory and read_access, not the "
    "project\n"
    "# read_access = [\"~/datasets\"]\n"
    "# write_access = [\"~/.cache/pip\"]\n"
    "# home = \"kept\"                     # a private home that lasts, for logins\n"
    "# secrets = [\"anthropic\"]           # services to reach, whose keys stay outside\n"
    "# env = [\"DEBUG\"]                   # variables to pass on, by name\n"
    "# network = [\"git.example.org\"]     # or \"host\" for all of it; the default is \"none\"\n"
    "# limits = { seconds = 600, processes = 512, memory_mb = 4096, file_mb = 1024 }\n"
    "# command = [\"python3\", \"draft.py\"] # for a `vetbox run agent` that names none\n"
    "# attempts = 3                      # it runs again, with feedback, while an output fails\n"
    "\n"
    "# Checked after each run, and copied to `release` only if it passes.\n"
    "# [[agents.agent.outputs]]\n"
    "# file = \"agent/output.json\"\n"
    "# policy = \"policy.toml\"\n"
    "# release = \"approved/output.json\"\n";

static const char policy_text[] =
    "# What an agent's output must satisfy. Check one with:\n"
    "#   vetbox validate agent/output.json --policy policy.toml\n"
    "# `vetbox domains` lists the checks.\n"
    "\n"
    "[policy]\n"
    "name = \"my-policy\"\n"
    "domain = \"general\"      # schedule, budget or safety_audit adds that domain's auditor\n"
    "\n"
    "[[rule]]\n"
    "id = \"OUT-001\"\n"
    "description = \"Every item has an id and a title\"\n"
    "severity = \"fail\"       # or warn, or info\n"
    "check = \"required\"\n"
    "params = { scope = \"items[]\", fields = [\"id\", \"title\"] }\n"
    "\n"
    "[[rule]]\n"
    "id = \"OUT-002\"\n"
    "description = \"No two items share an id\"\n"
    "severity = \"fail\"\n"
    "check = \"unique\"\n"
    "params = { items = \"items\", field = \"id\" }\n";

static bool write_new_file(const char *name, const char *text, console *io)
{
    output file = {.descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (file.descriptor < 0 && errno == EEXIST) {
        buffer_printf(&io->out.pending, "kept %s, which exists\n", name);
        return true;
    }
    buffer_add_string(&file.pending, text);
    bool ok = file.descriptor >= 0 && output_flush(&file);
    if (ok)
        buffer_printf(&io->out.pending, "wrote %s\n", name);
    else
        console_error(io, "cannot write %s: %s", name, errno_text(errno));
    if (file.descriptor >= 0 && !ok)
        unlink(name);
    if (file.descriptor >= 0)
        close(file.descriptor);
    output_free(&file);
    return ok;
}

enum { FROM, OUTPUT, PACK, SHEET, COLUMN, INPUT_FORMAT, ENCODING };

static const option_spec options[] = {
    [FROM] = {"--from", "FILE", .help = "draft a policy that maps this CSV file or workbook"},
    [OUTPUT] = {"--output", "POLICY", .help = "write the draft here, or to - for standard output"},
    [PACK] = {"--pack", "NAME",
              .help = "the bundled policy to extend, if not the one that fits best"},
    [SHEET] = SHEET_OPTION,
    [COLUMN] = COLUMN_OPTION,
    [INPUT_FORMAT] = {"--input-format", "FORMAT", .help = "csv or xlsx"},
    [ENCODING] = ENCODING_OPTION,
    {0},
};

static void add_remarks(buffer *out, span remarks)
{
    while (remarks.length) {
        text_add_escaped(out, span_take_line(&remarks));
        buffer_add_byte(out, '\n');
    }
}

static bool write_starter(const char *name, buffer *starter, console *io)
{
    if (strcmp(name, "-") == 0) {
        buffer_add(&io->out.pending, buffer_span(starter));
        return true;
    }
    if (access(name, F_OK) != 0)
        return write_new_file(name, buffer_string(starter), io);
    console_error(io, "%s exists; name another file with --output, or give --output -",
                  text_show(span_of(name)).text);
    return false;
}

static exit_code start_from(const arguments *given, console *io)
{
    fault error;
    reading_flags flags = {given->options[INPUT_FORMAT], given->options[ENCODING],
                           .sheet = given->options[SHEET], given->lists[COLUMN].each};
    if (!reading_flags_check(flags, &error))
        return console_fault(io, NULL, &error);
    input source = input_as_flagged(ROLE_DOCUMENT, given->options[FROM], flags);
    starter_draft starter = {0};
    bool ok = starter_draft_make(&source, given->options[PACK], io->known, &starter, &error);
    if (!ok)
        console_fault(io, input_label(&source), &error);
    ok = ok && write_starter(given->options[OUTPUT] ? given->options[OUTPUT] : "policy.toml",
                             &starter.policy, io);
    if (ok)
        add_remarks(&io->err.pending, buffer_span(&starter.remarks));
    buffer_free(&starter.policy);
    buffer_free(&starter.remarks);
    input_free(&source);
    return ok ? EXIT_PASS : EXIT_ERROR;
}

static exit_code run(const arguments *given, console *io)
{
    if (given->options[FROM])
        return start_from(given, io);
    for (size_t i = 0; options[i].name; i++)
        if (given->options[i])
            return console_error(io, "%s goes with --from FILE", options[i].name);
    return write_new_file(CONFIG_NAME, config_text, io) &&
                   write_new_file("policy.toml", policy_text, io)
               ? EXIT_PASS
               : EXIT_ERROR;
}

const command init_command = {
    .name = "init",
    .summary = "write a " CONFIG_NAME " and a policy to start from",
    .options = options,
    .details =
        "Writes a commented " CONFIG_NAME " and an editable policy.toml into the current folder.\n"
        "With --from, it writes only a policy for that spreadsheet. The policy extends the\n"
        "bundled pack that fits, or else has rules that hold in the sheet, and it is run on\n"
        "the spreadsheet before it is written. It overwrites nothing.",
    .example = "vetbox init",
    .run = run,
};
