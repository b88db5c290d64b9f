/* Walking a parsed line in the order in which a shell would run it. */
#include "base/limits.h"
#include "box/commands/inspector.h"
#include "box/commands/options.h"
#include "box/shell/parse.h"

#include "base/stack.h"

static void inspect_command(inspector *self, shell_state *shell, const shell_command *command);

static bool is_descriptor(const char *word)
{
    const char *rest = ascii_skip_digits(word);
    return !*rest || word_is(rest, "-");
}

static void inspect_target(inspector *self, shell_state *shell, const shell_redirect *redirect,
                           const char *target)
{
    bool is_copy = redirect->kind == REDIRECT_COPY_INPUT ||
                   (redirect->kind == REDIRECT_COPY_OUTPUT && is_descriptor(target));
    if (!is_copy)
        inspect_path(self, shell->folders.current, target,
                     redirect->kind == REDIRECT_READ ? USE_READ : USE_WRITE);
    bool keeps_input = is_copy ? word_is(target, "0") : names_standard_input(target);
    if (redirect->replaces_input && !keeps_input)
        shell->input = (shell_input){.is_pipe = word_is(target, MARK_PIPE)};
}

static void inspect_redirect(inspector *self, shell_state *shell, const shell_redirect *redirect)
{
    if (redirect->kind == REDIRECT_TEXT) {
        const char *text = inspect_expand_text(self, shell, redirect->target);
        if (redirect->replaces_input)
            shell->input = (shell_input){.text = text};
        return;
    }
    name_list targets = {0};
    if (inspect_expand(self, shell, redirect->target, &targets))
        for (size_t i = 0; i < targets.count; i++)
            inspect_target(self, shell, redirect, targets.each[i]);
}

static void inspect_simple(inspector *self, shell_state *shell, word_list words)
{
    bool is_setup_script = self->depth && word_is(words[0], MARK_SETUP) && !words[1];
    if (words[0][0] == MARK_FED[0] && !strchr(words[0], '/'))
        inspector_block_fed_script(self);
    else if (!is_setup_script && !inspect_call(self, shell, words))
        inspect_program(self, shell, words);
}

static void inspect_pipeline(inspector *self, const shell_state *shell, const shell_command *first)
{
    for (const shell_command *stage = first; stage; stage = stage->next) {
        shell_state own = *shell;
        own.forks++;
        if (stage != first)
            own.input = (shell_input){.is_pipe = true};
        inspect_command(self, &own, stage);
    }
}

static void inspect_subshell(inspector *self, const shell_state *shell,
                             const shell_command *command)
{
    shell_state own = *shell;
    own.forks += command->kind == SHELL_BACKGROUND;
    inspect_commands(self, &own, command->body);
}

/* Each branch starts from the same folder. If one leaves it, the folder afterwards is unknown. */
static void inspect_choice(inspector *self, shell_state *shell, const shell_command *first)
{
    shell_folders before = shell->folders;
    bool may_move = false;
    shell->conditions++;
    for (const shell_command *branch = first; branch; branch = branch->next) {
        inspect_command(self, shell, branch);
        const char *after = shell->folders.current;
        may_move |= !after || !before.current || !word_is(after, before.current);
        shell->folders = before;
    }
    shell->conditions--;
    if (may_move)
        shell->folders = (shell_folders){0};
}

static void inspect_body(inspector *self, shell_state *shell, const shell_command *command)
{
    switch (command->kind) {
    case SHELL_SIMPLE:
        break;
    case SHELL_GROUP:
        inspect_commands(self, shell, command->body);
        break;
    case SHELL_SUBSHELL:
    case SHELL_BACKGROUND:
        inspect_subshell(self, shell, command);
        break;
    case SHELL_PIPELINE:
        inspect_pipeline(self, shell, command->body);
        break;
    case SHELL_CHOICE:
        inspect_choice(self, shell, command->body);
        break;
    case SHELL_FUNCTION:
        inspect_define(self, shell, command);
        break;
    }
}

static void inspect_command(inspector *self, shell_state *shell, const shell_command *command)
{
    if (!inspector_spend(self, 0))
        return;
    shell_input input = shell->input;
    name_list words = {0};
    if (command->kind == SHELL_SIMPLE)
        for (const shell_word *word = command->words; word; word = word->next)
            inspect_expand(self, shell, word, &words);
    for (const shell_redirect *redirect = command->redirects; redirect; redirect = redirect->next)
        inspect_redirect(self, shell, redirect);
    for (const shell_word *word = command->data; word; word = word->next)
        inspect_expand_text(self, shell, word);
    if (words.count && !self->has_stopped)
        inspect_simple(self, shell, words.each);
    inspect_body(self, shell, command);
    /* The redirections of a bare `exec` stay with the shell. */
    if (words.count != 1 || !word_is(words.each[0], "exec"))
        shell->input = input;
}

/* Commands are taken to succeed, so a `cd` after && holds and one after || does not. */
void inspect_commands(inspector *self, shell_state *shell, const shell_command *first)
{
    for (const shell_command *command = first; command; command = command->next) {
        shell_folders before = shell->folders;
        bool is_conditional = command->condition != RUNS_ALWAYS;
        shell->conditions += is_conditional;
        inspect_command(self, shell, command);
        shell->conditions -= is_conditional;
        if (command->condition == RUNS_ON_FAILURE)
            shell->folders = before;
    }
}

OWN_FRAME static const shell_command *parse(inspector *self, span text)
{
    shell_command *script;
    fault error;
    if (!shell_parse(text, &self->pool, &script, &error))
        inspector_refuse_unparsed(self, &error);
    return script;
}

void inspect_script(inspector *self, shell_state *shell, span text)
{
    /* A longer text is refused unread, and for its length. */
    if (inspector_spend(self, text.length > LIMIT_SHELL_BYTES ? 0 : text.length))
        inspect_commands(self, shell, parse(self, text));
}
