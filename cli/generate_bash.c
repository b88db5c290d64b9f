/* The script of completions for bash. */
#include "generate.h"

/* Bash splits words at : and = too. So the script splits the line again by itself, and takes off
 * each answer the part that bash counts as an earlier word. */
static const char opening[] =
    "# Completions of vetbox for bash. `vetbox generate bash` prints them.\n"
    "_vetbox_words() {\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$word\")\n"
    "    [[ $word != *:* || $COMP_WORDBREAKS != *:* ]] || COMPREPLY=(\"${COMPREPLY[@]#*:}\")\n"
    "}\n"
    "_vetbox_files() { compopt -o default; }\n"
    "_vetbox_folders() { compopt -o dirnames; }\n"
    "_vetbox_variables() { _vetbox_words \"$(compgen -e)\"; }\n"
    "_vetbox_agents() { _vetbox_words \"$(" LIST_AGENTS ")\"; }\n";

static const char splitting[] =
    "_vetbox() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} words\n"
    "    read -ra words <<<\"$line\"\n"
    "    [[ $line != *[[:space:]] ]] || words+=('')\n"
    "    local word=${words[${#words[@]} - 1]} before=${words[${#words[@]} - 2]}\n"
    "    [[ $word != --*=* ]] || { before=${word%%=*}; word=${word#*=}; }\n"
    "    while [[ ${words[1]} = --plugins && ${#words[@]} -gt 3 ]]; do\n"
    "        words=(vetbox \"${words[@]:3}\")\n"
    "    done\n"
    "    [[ $line != *' -- '* ]] || { _vetbox_files; return; }\n";

static void add_action(buffer *out, const option_spec *option)
{
    static const char *const actions[] = {
        [COMPLETE_NOTHING] = ":",
        [COMPLETE_CHOICE] = "_vetbox_words '",
        [COMPLETE_FILE] = "_vetbox_files",
        [COMPLETE_FOLDER] = "_vetbox_folders",
        [COMPLETE_POLICY] = "_vetbox_policies",
        [COMPLETE_AGENT] = "_vetbox_agents",
        [COMPLETE_VARIABLE] = "_vetbox_variables",
    };
    completion_kind kind = completion_of(option);
    buffer_add_string(out, actions[kind]);
    if (kind == COMPLETE_CHOICE) {
        completion_add_choices(out, option);
        buffer_add_byte(out, '\'');
    }
    buffer_add_string(out, " ;;\n");
}

static void add_command(buffer *out, const command *chosen)
{
    for (const option_spec *option = chosen->options; option->name; option++)
        if (option->value) {
            buffer_printf(out, "    '%s %s '*) ", chosen->name, option->name);
            add_action(out, option);
        }
    buffer_printf(out, "    '%s '*' -'*) _vetbox_words '", chosen->name);
    for (const option_spec *option = chosen->options; option->name; option++)
        buffer_printf(out, "%s ", option->name);
    buffer_printf(out, "--help' ;;\n    '%s '*) ", chosen->name);
    option_spec operand = operand_as_option(chosen);
    add_action(out, &operand);
}

void bash_completion_add(buffer *out, const command *const *commands)
{
    buffer_add_string(out, opening);
    buffer_add_string(out, "_vetbox_policies() {\n"
                           "    _vetbox_files\n"
                           "    compgen -f -- \"$word\" >/dev/null || _vetbox_words '");
    completion_add_bundled(out);
    buffer_add_string(out, "'\n}\n");
    buffer_add_string(out, splitting);
    buffer_add_string(out, "    [[ ${#words[@]} -gt 2 ]] || { _vetbox_words '");
    for (const command *const *each = commands; *each; each++)
        buffer_printf(out, "%s ", (*each)->name);
    buffer_add_string(out, "--help --version --plugins'; return; }\n"
                           "    case \"${words[1]} $before $word\" in\n");
    for (; *commands; commands++)
        add_command(out, *commands);
    buffer_add_string(out, "    esac\n}\ncomplete -F _vetbox vetbox\n");
}
