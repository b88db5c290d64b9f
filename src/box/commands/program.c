/* One program with its arguments: is it blocked, and who knows what the arguments mean? */
#include "base/system/file.h"
#include "base/text.h"
#include "box/commands/options.h"
#include "box/zones/blocked.h"

#include "base/stack.h"

static const struct {
    name_set names;
    program_handler *handle;
} handlers[] = {
    {"sh bash dash zsh ksh mksh ash rbash", inspect_shell},
    {". source", inspect_source},
    {"eval", inspect_eval},
    {"trap", inspect_trap},
    {"cd", inspect_cd},
    {"pushd", inspect_pushd},
    {"popd", inspect_popd},
    {"return exit", inspect_return},
    {"unset", inspect_unset},
    {"find", inspect_find},
    {"tar", inspect_tar},
    {"rm", inspect_rm},
};

static const name_set downloaders = "curl wget fetch aria2c http https xh nc ncat";

/* Tools that print a script for eval. Running that script is no more than running the tool. */
static const name_set setup_tools =
    "pyenv rbenv nodenv goenv jenv plenv conda mamba micromamba fnm mise asdf direnv brew opam "
    "luarocks ssh-agent dircolors dbus-launch starship zoxide minikube docker-machine";

static bool prints_setup(span name, word_list arguments)
{
    const char *subcommand = *arguments ? *arguments : "";
    if (span_is(name, "poetry"))
        return word_is(subcommand, "env");
    return set_has(setup_tools, name) || (set_has("completion completions", span_of(subcommand)) &&
                                          !set_has("echo printf cat", name));
}

static void inspect_arguments(inspector *self, shell_state *shell, span name, word_list arguments)
{
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (set_has(handlers[i].names, name)) {
            handlers[i].handle(self, shell, arguments);
            return;
        }
    }
    if (!inspect_wrapper(self, shell, name, arguments))
        inspect_file_tool(self, shell, name, arguments);
}

/* Refuses a name that is computed or blocked. `name` is only the last part of the path, so
 * $VENV/bin/python is known and $DIR/sudo is blocked. */
OWN_FRAME static bool inspect_name(inspector *self, const char *name)
{
    if (strpbrk(name, MARKS_OF_UNKNOWN_TEXT MARK_WILDCARD))
        inspector_refuse(self, decision_refuse(ZONE_SYSTEM, "The command name is computed"));
    else if (blocked_has(self->reach->zones, span_of(name)))
        inspector_block(self, text_show(span_of(name)).text);
    else
        return true;
    return false;
}

void inspect_program(inspector *self, shell_state *shell, word_list words)
{
    span name = span_of(file_base_name(words[0]));
    self->downloads += set_has(downloaders, name);
    self->last_printed_setup = prints_setup(name, words + 1);
    if (inspect_name(self, name.bytes))
        inspect_arguments(self, shell, name, words + 1);
}
