/* The script of completions for zsh. */
#include "generate.h"

#include "help.h"

/* Adds text that will stand in single quotes. Brackets and colons are escaped too, since zsh's
 * _arguments gives them a meaning. */
static void add_text(buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("[]:\\", *at))
            buffer_add_byte(out, '\\');
        buffer_add(out, *at == '\'' ? SPAN("'\\''") : (span){at, 1});
    }
}

static void add_value(buffer *out, const option_spec *option)
{
    static const char *const actions[] = {
        [COMPLETE_NOTHING] = " ",
        [COMPLETE_CHOICE] = "(",
        [COMPLETE_FILE] = "_files",
        [COMPLETE_FOLDER] = "_files -/",
        [COMPLETE_POLICY] = "_vetbox_policies",
        [COMPLETE_AGENT] = "_vetbox_agents",
        [COMPLETE_VARIABLE] = "_parameters -g \"*export*\"",
    };
    completion_kind kind = completion_of(option);
    buffer_add_byte(out, ':');
    add_text(out, option->value);
    buffer_printf(out, ":%s", actions[kind]);
    if (kind == COMPLETE_CHOICE) {
        completion_add_choices(out, option);
        buffer_add_byte(out, ')');
    }
}

static void add_option(buffer *out, const option_spec *option, const char *name)
{
    buffer_printf(out, " \\\n        '%s%s%s[", option->repeats ? "*" : "", name,
                  option->value && name[1] == '-' ? "=" : "");
    add_text(out, help_of_option(option).text);
    buffer_add_byte(out, ']');
    if (option->value)
        add_value(out, option);
    buffer_add_byte(out, '\'');
}

static void add_command(buffer *out, const command *chosen)
{
    buffer_printf(out, "    %s) %s_arguments '--help[show the help]'", chosen->name,
                  chosen->runs_program ? "_vetbox_program || " : "");
    for (const option_spec *option = chosen->options; option->name; option++) {
        add_option(out, option, option->name);
        if (option->short_name)
            add_option(out, option, option->short_name);
    }
    if (chosen->operand) {
        option_spec operand = operand_as_option(chosen);
        buffer_printf(out, " \\\n        '%s", chosen->takes_many || chosen->takes_two ? "*" : "1");
        add_value(out, &operand);
        buffer_add_byte(out, '\'');
    }
    buffer_add_string(out, " ;;\n");
}

static const char helpers[] = "_vetbox_agents() { compadd -- $(" LIST_AGENTS ") }\n"
                              "_vetbox_program() {\n"
                              "    local end=${words[(i)--]}\n"
                              "    (( end < CURRENT )) || return 1\n"
                              "    shift $end words\n"
                              "    (( CURRENT -= end ))\n"
                              "    _normal || true\n"
                              "}\n";

static const char choosing[] =
    "    )\n"
    "    _arguments -C '--help[show the help]' '--version[show the version]' \\\n"
    "        '*--plugins=[load a Python module of checks]:MODULE: ' \\\n"
    "        '1:COMMAND:{_describe command subcommands}' '*::argument:->rest'\n"
    "    [[ $state = rest ]] || return\n"
    "    case $words[1] in\n";

/* The script's last line lets it be loaded from $fpath or be sourced. */
void zsh_completion_add(buffer *out, const command *const *commands)
{
    buffer_add_string(out, "#compdef vetbox\n"
                           "# Completions of vetbox for zsh. `vetbox generate zsh` prints them.\n"
                           "_vetbox_policies() { _files; compadd -- ");
    completion_add_bundled(out);
    buffer_printf(out, " }\n%s", helpers);
    buffer_add_string(out, "_vetbox() {\n"
                           "    local curcontext=$curcontext state state_descr line\n"
                           "    local -A opt_args\n"
                           "    local -a subcommands=(\n");
    for (const command *const *each = commands; *each; each++) {
        buffer_printf(out, "        '%s:", (*each)->name);
        add_text(out, (*each)->summary);
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, choosing);
    for (; *commands; commands++)
        add_command(out, *commands);
    buffer_add_string(out, "    esac\n}\n"
                           "if [[ $funcstack[1] = _vetbox ]]; then _vetbox \"$@\"; "
                           "else compdef _vetbox vetbox; fi\n");
}
