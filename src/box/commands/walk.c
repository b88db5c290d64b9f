/* Walking a parsed line in the order in which a shell would run it. */
#include "base/limits.h"
#include "box/commands/judge.h"
#include "box/commands/options.h"
#include "box/shell/parse.h"

static void judge_command(judge *j, shell_state *shell, const shell_command *command);

static bool is_descriptor(const char *word)
{
    const char *rest = ascii_skip_digits(word);
    return !*rest || word_is(rest, "-");
}

static void judge_target(judge *j, shell_state *shell, const shell_redirect *redirect,
                         const char *target)
{
    bool is_copy = redirect->kind == REDIRECT_COPY_INPUT ||
                   (redirect->kind == REDIRECT_COPY_OUTPUT && is_descriptor(target));
    if (!is_copy)
        judge_path(j, shell->folders.current, target,
                   redirect->kind == REDIRECT_READ ? USE_READ : USE_WRITE);
    bool keeps_input = is_copy ? word_is(target, "0") : names_standard_input(target);
    if (redirect->replaces_input && !keeps_input)
        shell->input = (shell_input){.is_pipe = word_is(target, MARK_PIPE)};
}

static void judge_redirect(judge *j, shell_state *shell, const shell_redirect *redirect)
{
    if (redirect->kind == REDIRECT_TEXT) {
        const char *text = judge_expand_text(j, shell, redirect->target);
        if (redirect->replaces_input)
            shell->input = (shell_input){.text = text};
        return;
    }
    name_list targets = {0};
    if (judge_expand(j, shell, redirect->target, &targets))
        for (size_t i = 0; i < targets.count; i++)
            judge_target(j, shell, redirect, targets.each[i]);
}

static void judge_simple(judge *j, shell_state *shell, word_list words)
{
    bool is_setup_script = j->depth && word_is(words[0], MARK_SETUP) && !words[1];
    if (words[0][0] == MARK_FED[0] && !strchr(words[0], '/'))
        judge_block_fed_script(j);
    else if (!is_setup_script && !judge_call(j, shell, words))
        judge_program(j, shell, words);
}

static void judge_pipeline(judge *j, const shell_state *shell, const shell_command *first)
{
    for (const shell_command *stage = first; stage; stage = stage->next) {
        shell_state own = *shell;
        own.forks++;
        if (stage != first)
            own.input = (shell_input){.is_pipe = true};
        judge_command(j, &own, stage);
    }
}

static void judge_subshell(judge *j, const shell_state *shell, const shell_command *command)
{
    shell_state own = *shell;
    own.forks += command->kind == SHELL_BACKGROUND;
    judge_commands(j, &own, command->body);
}

/* Each branch starts from the same folder. If one leaves it, the folder afterwards is unknown. */
static void judge_choice(judge *j, shell_state *shell, const shell_command *first)
{
    shell_folders before = shell->folders;
    bool may_move = false;
    shell->conditions++;
    for (const shell_command *branch = first; branch; branch = branch->next) {
        judge_command(j, shell, branch);
        const char *after = shell->folders.current;
        may_move |= !after || !before.current || !word_is(after, before.current);
        shell->folders = before;
    }
    shell->conditions--;
    if (may_move)
        shell->folders = (shell_folders){0};
}

static void judge_body(judge *j, shell_state *shell, const shell_command *command)
{
    switch (command->kind) {
    case SHELL_SIMPLE:
        break;
    case SHELL_GROUP:
        judge_commands(j, shell, command->body);
        break;
    case SHELL_SUBSHELL:
    case SHELL_BACKGROUND:
        judge_subshell(j, shell, command);
        break;
    case SHELL_PIPELINE:
        judge_pipeline(j, shell, command->body);
        break;
    case SHELL_CHOICE:
        judge_choice(j, shell, command->body);
        break;
    case SHELL_FUNCTION:
        judge_define(j, shell, command);
        break;
    }
}

static void judge_command(judge *j, shell_state *shell, const shell_command *command)
{
    if (!judge_spend(j, 0))
        return;
    shell_input input = shell->input;
    name_list words = {0};
    if (command->kind == SHELL_SIMPLE)
        for (const shell_word *word = command->words; word; word = word->next)
            judge_expand(j, shell, word, &words);
    for (const shell_redirect *redirect = command->redirects; redirect; redirect = redirect->next)
        judge_redirect(j, shell, redirect);
    for (const shell_word *word = command->data; word; word = word->next)
        judge_expand_text(j, shell, word);
    if (words.count && !j->has_stopped)
        judge_simple(j, shell, words.each);
    judge_body(j, shell, command);
    /* The redirections of a bare `exec` stay with the shell. */
    if (words.count != 1 || !word_is(words.each[0], "exec"))
        shell->input = input;
}

/* Commands are taken to succeed, so a `cd` after && holds and one after || does not. */
void judge_commands(judge *j, shell_state *shell, const shell_command *first)
{
    for (const shell_command *command = first; command; command = command->next) {
        shell_folders before = shell->folders;
        bool is_conditional = command->condition != RUNS_ALWAYS;
        shell->conditions += is_conditional;
        judge_command(j, shell, command);
        shell->conditions -= is_conditional;
        if (command->condition == RUNS_ON_FAILURE)
            shell->folders = before;
    }
}

/* Apart from its caller, so that the fault is off the stack during the recursion. */
__attribute__((noinline)) static const shell_command *parse(judge *j, span text)
{
    shell_command *script;
    fault error;
    if (!shell_parse(text, &j->pool, &script, &error))
        judge_refuse_unparsed(j, &error);
    return script;
}

void judge_script(judge *j, shell_state *shell, span text)
{
    /* A longer text is refused unread, and for its length. */
    if (judge_spend(j, text.length > LIMIT_SHELL_BYTES ? 0 : text.length))
        judge_commands(j, shell, parse(j, text));
}
