/* Programs that take a script: shells, source, eval and trap. */
#include "box/commands/options.h"

typedef struct {
    bool has_script_operand; /* -c */
    bool reads_input;        /* -s */
    bool runs_nothing;
    word_list operands;
} shell_options;

static void judge_inner_script(judge *j, shell_state *shell, const char *text)
{
    if (text && judge_enter(j)) {
        judge_script(j, shell, span_of(text));
        judge_leave(j);
    }
}

void judge_joined_script(judge *j, shell_state *shell, word_list words)
{
    buffer text = {0};
    for (; *words; words++)
        buffer_printf(&text, "%s%s", *words, words[1] ? " " : "");
    judge_inner_script(j, shell, judge_keep(j, &text));
}

static void judge_input_as_script(judge *j, shell_state *shell)
{
    const char *text = shell->input.text;
    if (shell->input.is_pipe)
        judge_block_fed_script(j);
    shell->input = (shell_input){0};
    judge_inner_script(j, shell, text);
}

static void judge_script_file(judge *j, shell_state *shell, const char *path)
{
    if (word_is(path, MARK_PIPE))
        judge_block_fed_script(j);
    else if (names_standard_input(path))
        judge_input_as_script(j, shell);
    else
        judge_path(j, shell->folders.current, path, USE_READ);
}

/* Returns how many of the following words are values. Unlike getopt, a shell takes the value of
 * -o from the next word even in the middle of a cluster. */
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

void judge_shell(judge *j, shell_state *shell, word_list arguments)
{
    shell_options options = read_shell_options(arguments);
    shell_state own = *shell;
    own.shells++;
    if (options.runs_nothing)
        return;
    if (options.has_script_operand)
        judge_inner_script(j, &own, *options.operands);
    else if (options.reads_input || !*options.operands)
        judge_input_as_script(j, &own);
    else
        judge_script_file(j, &own, *options.operands);
}

static word_list skip_double_dash(word_list arguments)
{
    return arguments + (*arguments && word_is(*arguments, "--"));
}

void judge_source(judge *j, shell_state *shell, word_list arguments)
{
    const char *path = *skip_double_dash(arguments);
    if (path)
        judge_script_file(j, shell, path);
}

void judge_eval(judge *j, shell_state *shell, word_list arguments)
{
    judge_joined_script(j, shell, skip_double_dash(arguments));
}

/* The action runs later, so a `cd` in it does not move what follows. */
void judge_trap(judge *j, shell_state *shell, word_list arguments)
{
    word_list operands = skip_double_dash(arguments);
    shell_state later = *shell;
    if (operands[0] && operands[1] && operands[0][0] != '-')
        judge_inner_script(j, &later, operands[0]);
}
