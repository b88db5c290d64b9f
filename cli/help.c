#include "help.h"

#include <stdio.h>

enum { HELP_COLUMN = 22 };

void help_add_overview(buffer *out, const command *const *commands)
{
    buffer_add_string(out, "usage: vetbox COMMAND ...\n"
                           "       vetbox --version\n\n" HELP_PURPOSE "\n\n"
                           "commands:\n");
    for (; *commands; commands++)
        buffer_printf(out, "  %-10s %s\n", (*commands)->name, (*commands)->summary);
    buffer_add_string(
        out, "\nexample:\n"
             "  vetbox validate schedule.json --policy builtin:schedule --trace run.jsonl\n\n"
             "`vetbox COMMAND --help` says more.\n");
}

static void add_option(buffer *out, const option_spec *option)
{
    buffer_printf(out, "%s%s%s", option->name, option->value ? " " : "",
                  option->value ? option->value : "");
}

void help_add_usage(buffer *out, const command *chosen)
{
    buffer_printf(out, "usage: vetbox %s", chosen->name);
    if (chosen->may_lack_operand)
        buffer_printf(out, " [%s]", chosen->operand);
    else if (chosen->operand)
        buffer_printf(out, " %s%s", chosen->operand, chosen->takes_many ? "..." : "");
    for (const option_spec *option = chosen->options; option->name; option++) {
        buffer_add_string(out, option->required ? " " : " [");
        if (option->short_name)
            buffer_add_string(out, option->short_name);
        else
            add_option(out, option);
        buffer_add_string(out, option->required ? "" : "]");
    }
    buffer_add_string(out, chosen->runs_program ? " [-- PROGRAM ARG...]\n" : "\n");
}

shown help_of_option(const option_spec *option)
{
    shown help;
    snprintf(help.text, sizeof help.text, "%s", option->help ? option->help : option->choice(0));
    for (size_t i = 1; !option->help && option->choice(i); i++) {
        size_t used = strlen(help.text);
        snprintf(help.text + used, sizeof help.text - used, "%s%s",
                 option->choice(i + 1) ? ", " : " or ", option->choice(i));
    }
    return help;
}

void help_add_extensions(buffer *out, const input_format *format)
{
    for (const char *const *each = format->extensions; *each; each++)
        buffer_printf(out, "%s.%s", each == format->extensions ? "" : ", ", *each);
    if (format->description)
        buffer_printf(out, ": %s", format->description);
}

static void add_readers(buffer *out)
{
    buffer_add_string(out, "\ninput formats:\n");
    for (const input_format *format = input_formats; format->name; format++) {
        buffer_printf(out, "  %-7s ", format->name);
        help_add_extensions(out, format);
        buffer_add_byte(out, '\n');
    }
}

static void add_option_help(buffer *out, const option_spec *option)
{
    size_t start = out->length;
    buffer_add_string(out, "  ");
    if (option->short_name)
        buffer_printf(out, "%s, ", option->short_name);
    add_option(out, option);
    size_t width = out->length - start;
    buffer_repeat(out, ' ', width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2);
    buffer_printf(out, "%s\n", help_of_option(option).text);
}

void help_add_command(buffer *out, const command *chosen)
{
    help_add_usage(out, chosen);
    buffer_printf(out, "\n%s\n", chosen->details);
    if (chosen->lists_readers)
        add_readers(out);
    buffer_add_string(out, "\noptions:\n");
    for (const option_spec *option = chosen->options; option->name; option++)
        add_option_help(out, option);
    add_option_help(out, &(option_spec){"--help", .short_name = "-h", .help = "show this help"});
    buffer_printf(out, "\nexample:\n  %s\n", chosen->example);
}
