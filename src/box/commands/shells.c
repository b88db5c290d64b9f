/* Programs that take a script: shells, source, eval and trap. */
#include "box/commands/options.h"

typedef struct {
    bool has_script_operand; /* -c */
    bool reads_input;        /* -s */
    bool runs_nothing;
    word_list operands;
} shell_options;

static void inspect_inner_script(inspector *self, shell_state *shell, const char *text)
{
    if (text && inspector_enter(self)) {
        inspect_script(self, shell, span_of(text));
        inspector_leave(self);
    }
}

void inspect_joined_script(inspector *self, shell_state *shell, word_list words)
{
    buffer text = {0};
    for (; *words; words++)
        buffer_printf(&text, "%s%s", *words, words[1] ? " " : "");
    inspect_inner_script(self, shell, inspector_keep(self, &text));
}

static void inspect_input_as_script(inspector *self, shell_state *shell)
{
    const char *text = shell->input.text;
    if (shell->input.is_pipe)
        inspector_block_fed_script(self);
    shell->input = (shell_input){0};
    inspect_inner_script(self, shell, text);
}

static void inspect_script_file(inspector *self, shell_state *shell, const char *path)
{
    if (word_is(path, MARK_PIPE))
        inspector_block_fed_script(self);
    else if (names_standard_input(path))
        inspect_input_as_script(self, shell);
    else
        inspect_path(self, shell->folders.current, path, USE_READ);
}

/* Reads one word of options, and returns how many of the following words are their values. Unlike
 * getopt, a shell takes the value of -o from the next word even in the middle of a cluster. */
static size_t read_shell_option(const char *word, shell_options *options)
{
    if (word[0] == '-' && word[1] == '-') {
        options->runs_nothing |= set_has("--version --help", span_of(word));
        return set_has("--rcfile --init-file", span_of(word));
    }
    size_t values = 0;
    for (const char *letter = word + 1; *letter; letter++) {
        options->has_script_operand |= *letter == 'c';
        options->reads_input |= *letter == 's';
        if (*letter == 'n')
            options->runs_nothing = word[0] == '-';
        values += *letter == 'o' || *letter == 'O';
    }
    return values;
}

static shell_options read_shell_options(word_list rest)
{
    shell_options options = {0};
    while (*rest && (**rest == '-' || **rest == '+')) {
        const char *word = *rest++;
        if (word_is(word, "-") || word_is(word, "--"))
            break;
        for (size_t values = read_shell_option(word, &options); values && *rest; values--)
            rest++;
    }
    options.operands = rest;
    return options;
}

void inspect_shell(inspector *self, shell_state *shell, word_list arguments)
{
    shell_options options = read_shell_options(arguments);
    shell_state own = *shell;
    own.shells++;
    if (options.runs_nothing)
        return;
    if (options.has_script_operand)
        inspect_inner_script(self, &own, *options.operands);
    else if (options.reads_input || !*options.operands)
        inspect_input_as_script(self, &own);
    else
        inspect_script_file(self, &own, *options.operands);
}

static word_list skip_double_dash(word_list arguments)
{
    return arguments + (*arguments && word_is(*arguments, "--"));
}

void inspect_source(inspector *self, shell_state *shell, word_list arguments)
{
    const char *path = *skip_double_dash(arguments);
    if (path)
        inspect_script_file(self, shell, path);
}

void inspect_eval(inspector *self, shell_state *shell, word_list arguments)
{
    inspect_joined_script(self, shell, skip_double_dash(arguments));
}

/* The action runs later, so a `cd` in it does not move what follows. */
void inspect_trap(inspector *self, shell_state *shell, word_list arguments)
{
    word_list operands = skip_double_dash(arguments);
    shell_state later = *shell;
    if (operands[0] && operands[1] && operands[0][0] != '-')
        inspect_inner_script(self, &later, operands[0]);
}
