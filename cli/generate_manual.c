/* The manual page, in roff. */
#include "generate.h"

#include "help.h"

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nA pass, or the trace holds.\n"
    ".TP\n.B 1\nA fail, a refusal, or the trace diverges.\n"
    ".TP\n.B 2\nAn error: what cannot be evaluated never passes.\n"
    ".PP\nA command that differs from these says so above.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nIf set, reports have no colour.\n"
    ".TP\n.B XDG_STATE_HOME\nHolds kept homes, the index of runs, the private copies\n"
    "of gated changes, the sockets of lasting boxes and the hook's counts.\n"
    "The default is ~/.local/state.\n"
    ".TP\n.BR VETBOX_ATTEMPT \", \" VETBOX_BRIEF \", \" VETBOX_FEEDBACK\n"
    "Set for the command of a gated run: the attempt's number, a file that says\n"
    "what the outputs must be, and from the\n"
    "second on a file that lists what to fix.\n"
    ".SH FILES\n"
    ".TP\n.I vetbox.toml\nThe agents, their territories and their outputs.\n"
    ".TP\n.I .vetbox/traces\nThe traces of gated runs, each named by its hash.\n"
    ".SH SEE ALSO\n"
    "The docs folder of the source describes policies, traces and the box.\n";

/* Adds text with roff's special characters escaped, and with what stands in backquotes in bold.
 * Roff would take a full stop or a quote at the start of a line for a request. */
static void add_text(buffer *out, span text)
{
    bool is_bold = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if ((i == 0 || text.bytes[i - 1] == '\n') && byte == '.')
            buffer_add_string(out, "\\&");
        is_bold ^= byte == '`';
        if (byte == '`')
            buffer_add_string(out, is_bold ? "\\fB" : "\\fR");
        else if (byte == '-' || byte == '\\')
            buffer_add_string(out, byte == '-' ? "\\-" : "\\e");
        else
            buffer_add(out, byte == '\'' ? SPAN("\\(aq") : (span){&byte, 1});
    }
}

static void add_line(buffer *out, const char *request, const char *text)
{
    buffer_add_string(out, request);
    add_text(out, span_of(text));
    buffer_add_byte(out, '\n');
}

static void add_option(buffer *out, const option_spec *option)
{
    buffer_add_string(out, ".TP\n\\fB");
    if (option->short_name) {
        add_text(out, span_of(option->short_name));
        buffer_add_string(out, "\\fR, \\fB");
    }
    add_text(out, span_of(option->name));
    if (option->value) {
        buffer_add_string(out, " \\fI");
        add_text(out, span_of(option->value));
    }
    add_line(out, "\\fR\n", help_of_option(option).text);
}

static void add_readers(buffer *out)
{
    buffer_add_string(out, ".PP\ninput formats:\n");
    for (const input_format *format = input_formats; format->name; format++) {
        buffer_printf(out, ".TP\n.B %s\n\\&", format->name);
        help_add_extensions(out, format);
        buffer_add_byte(out, '\n');
    }
}

static void add_command(buffer *out, const command *chosen)
{
    buffer usage = {0};
    help_add_usage(&usage, chosen);
    add_line(out, ".SS ", chosen->name);
    add_text(out, buffer_span(&usage));
    out->failed |= usage.failed;
    buffer_free(&usage);
    add_line(out, ".PP\n", chosen->details);
    if (chosen->lists_readers)
        add_readers(out);
    for (const option_spec *option = chosen->options; option->name; option++)
        add_option(out, option);
    add_line(out, ".TP\nExample:\n", chosen->example);
}

/* The page has no date, so that every build gives the same one. */
void manual_add(buffer *out, const command *const *commands)
{
    buffer_add_string(out, ".TH VETBOX 1 \"\" \"vetbox " VETBOX_VERSION "\"\n.nh\n.ad l\n"
                           ".SH NAME\nvetbox \\- confine an AI agent and check what it produced\n"
                           ".SH SYNOPSIS\n.B vetbox\n.RB [ \\-\\-plugins\n.IR MODULE ]...\n"
                           ".IR COMMAND \" ...\"\n.br\n.B vetbox \\-\\-version\n");
    add_line(out, ".SH DESCRIPTION\n", HELP_PURPOSE);
    for (const command *const *each = commands; *each; each++) {
        add_line(out, ".TP 12\n.B ", (*each)->name);
        add_line(out, "", (*each)->summary);
    }
    buffer_add_string(out, ".SH COMMANDS\n");
    for (; *commands; commands++)
        add_command(out, *commands);
    buffer_add_string(out, closing);
}
