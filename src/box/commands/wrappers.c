/* Programs that start the command named in their arguments. */
#include "box/commands/options.h"

#include <stdint.h>

typedef struct {
    name_set names;
    name_set subcommands; /* one of which must come first */
    size_t own_operands;  /* that come before the command, as timeout's duration does */

    name_set valued;   /* options with a value that does not matter here */
    name_set folders;  /* options that name the command's folder */
    name_set scripts;  /* options whose value is a shell script */
    name_set attached; /* options with an optional value */
    name_set inert;    /* options with which nothing is started */

    bool stays_in_shell; /* so that a `cd` through it holds */
    bool runs_files;     /* the operand may be a script's path, so a computed one is fine */
    bool joins_words;    /* into a shell script, unless -x is given */
    bool is_env, is_xargs;
} wrapper;

static const wrapper wrappers[] = {
    {"env", .valued = "-u --unset -a --argv0", .folders = "-C --chdir",
     .scripts = "-S --split-string", .is_env = true},
    {"xargs",
     .valued = "-I -n -P -L -s -d -E -a --max-args --max-procs --max-chars --delimiter --arg-file",
     .attached = "-i -l -e", .is_xargs = true},
    {"command", .inert = "-v -V", .stays_in_shell = true},
    {"builtin", .stays_in_shell = true},
    {"exec", .valued = "-a"},
    {"nohup setsid unbuffer chronic fakeroot valgrind", .inert = "--help --version"},
    {"busybox toybox", .inert = "--list --help --install"},
    {"nice", .valued = "-n --adjustment"},
    {"ionice", .valued = "-c -n --class --classdata", .inert = "-p -P -u --pid"},
    {"chrt taskset", .own_operands = 1, .inert = "-p --pid"},
    {"time", .valued = "-f -o --format --output"},
    {"timeout", .own_operands = 1, .valued = "-k -s --kill-after --signal"},
    {"stdbuf", .valued = "-i -o -e --input --output --error"},
    {"watch", .valued = "-n -q --interval --equexit", .attached = "-d", .joins_words = true},
    {"flock", .own_operands = 1, .valued = "-w -E --wait --timeout --conflict-exit-code",
     .scripts = "-c --command"},
    {"script", .own_operands = SIZE_MAX, .scripts = "-c --command"},
    {"strace ltrace", .valued = "-e -o -p -s -E -P -u -a -b -I"},
    {"unshare", .valued = "-S -G -R --setuid --setgid --root", .folders = "-w --wd"},
    {"xvfb-run", .valued = "-n -s -e -f -p -w --server-args --server-num"},
    {"uv", "run",
     .valued = "-p -w --python --with --with-requirements --with-editable --project --package "
               "--extra --group --only-group --no-group --env-file --index --index-url",
     .folders = "--directory", .inert = "-m --module", .runs_files = true},
    {"uvx", .valued = "-p -w --python --with --from --index --index-url"},
    {"poetry pipenv pdm hatch pipx rye pixi", "run", .valued = "-e -p --spec --python --project",
     .folders = "-C --directory", .runs_files = true},
    {"conda mamba micromamba", "run", .valued = "-n -p --name --prefix", .folders = "--cwd"},
    {"npm pnpm yarn", "exec", .valued = "-p -w -F --package --workspace --filter --prefix",
     .folders = "-C --dir --cwd", .scripts = "--call"},
    {"npx bunx", .valued = "-p --package", .scripts = "-c --call"},
    {"bundle pyenv rbenv asdf", "exec", .valued = "--gemfile"},
    {"direnv", "exec", .own_operands = 1},
    {"rustup", "run", .own_operands = 1},
};

typedef struct {
    inspector *self;
    const wrapper *form;
    shell_state *shell;
    option_reader reader;
    const char *placeholder; /* of xargs -I */
    bool joins_words;
} unwrapping;

/* The text of env -S is split into more of env's own arguments. */
static void inspect_split_text(unwrapping *u, const char *text)
{
    buffer line = {0};
    buffer_printf(&line, "env %s", text);
    for (word_list rest = u->reader.rest; *rest; rest++) {
        const char *quoted = inspect_replace(u->self, *rest, "'", "'\\''");
        buffer_printf(&line, " '%s'", quoted ? quoted : "");
    }
    inspect_joined_script(u->self, u->shell,
                          (const char *[]){inspector_keep(u->self, &line), NULL});
}

/* Applies one of the wrapper's own options. Returns false if no command can follow it. */
static bool take_option(unwrapping *u, const option *found)
{
    shell_folders *folders = &u->shell->folders;
    if (set_has(u->form->scripts, found->name)) {
        if (u->form->is_env)
            inspect_split_text(u, found->value);
        else
            inspect_shell(u->self, u->shell, (const char *[]){"-c", "--", found->value, NULL});
        return false;
    }
    if (set_has(u->form->folders, found->name))
        folders->current = inspect_folder(u->self, folders->current, found->value);
    if (u->form->is_xargs && set_has("-I -i --replace", found->name))
        u->placeholder = *found->value ? found->value : "{}";
    if (set_has("-x --exec", found->name))
        u->joins_words = false;
    return !set_has(u->form->inert, found->name);
}

/* Returns the words of the command, or NULL if there is none left to inspect. */
static word_list find_command(unwrapping *u)
{
    name_set subcommands = u->form->subcommands;
    size_t own_operands = u->form->own_operands;
    for (option found; option_next(&u->reader, &found);) {
        if (found.name.length) {
            if (!take_option(u, &found))
                return NULL;
        } else if (subcommands) {
            if (!set_has(subcommands, span_of(found.value)))
                return NULL;
            subcommands = NULL;
        } else if (own_operands) {
            own_operands--;
        } else if (!u->form->is_env || !(strchr(found.value, '=') || word_is(found.value, "-"))) {
            return u->reader.rest - 1;
        }
    }
    return NULL;
}

/* xargs turns its input into arguments, so the command does not get it. */
static void inspect_with_input_words(unwrapping *u, word_list command)
{
    inspector *self = u->self;
    const char *mark = u->shell->input.is_pipe ? MARK_FED : MARK_COMPUTED;
    name_list words = {0};
    for (; *command; command++)
        inspector_add_word(
            self, &words,
            inspect_replace(self, *command, u->placeholder ? u->placeholder : "", mark));
    if (!u->placeholder)
        inspector_add_word(self, &words, mark);
    u->shell->input = (shell_input){0};
    if (!self->has_stopped)
        inspect_program(self, u->shell, words.each);
}

static void inspect_wrapped(unwrapping *u)
{
    word_list command = find_command(u);
    if (!command || (u->form->runs_files && word_is(*command, MARK_COMPUTED)))
        return;
    if (u->joins_words) {
        inspect_joined_script(u->self, u->shell, command);
    } else if (inspector_enter(u->self)) {
        if (u->form->is_xargs)
            inspect_with_input_words(u, command);
        else
            inspect_program(u->self, u->shell, command);
        inspector_leave(u->self);
    }
}

bool inspect_wrapper(inspector *self, shell_state *shell, span name, word_list arguments)
{
    const wrapper *form = wrappers;
    while (!set_has(form->names, name))
        if (++form == wrappers + COUNT_OF(wrappers))
            return false;
    shell_state own = *shell;
    own.shells++;
    inspect_wrapped(&(unwrapping){
        .self = self,
        .form = form,
        .shell = form->stays_in_shell ? shell : &own,
        .reader = {.rest = arguments,
                   .with_value = {form->valued, form->folders, form->scripts},
                   .with_attached_value = form->attached},
        .joins_words = form->joins_words,
    });
    return true;
}
