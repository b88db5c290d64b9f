/* Following cd, pushd and popd. Entering a folder is never refused; using it may be. */
#include "box/commands/options.h"

const char *judge_folder(judge *j, const char *folder, const char *word)
{
    const char *base = *word == '/' ? "/" : folder;
    path_text resolved;
    fault ignored;
    if (!base || strpbrk(word, MARKS_OF_UNKNOWN_TEXT MARK_WILDCARD) ||
        !judge_spend(j, strlen(base) + strlen(word)) ||
        !path_resolve(base, *word ? word : ".", NULL, &resolved, &ignored))
        return NULL;
    const char *kept = arena_string(&j->pool, span_of(resolved.text));
    judge_had_memory(j, kept != NULL);
    return kept;
}

static const char *first_operand(word_list arguments)
{
    option_reader reader = {.rest = arguments};
    for (option found; option_next(&reader, &found);)
        if (!found.name.length)
            return found.value;
    return NULL;
}

static void move_to(shell_folders *folders, const char *folder)
{
    folders->previous = folders->current;
    folders->current = folder;
}

void judge_cd(judge *j, shell_state *shell, word_list arguments)
{
    shell_folders *folders = &shell->folders;
    const char *operand = first_operand(arguments);
    if (!operand)
        move_to(folders, j->reach->zones->home);
    else if (word_is(operand, "-"))
        move_to(folders, folders->previous);
    else
        move_to(folders, judge_folder(j, folders->current, operand));
}

/* The forms that reorder the stack are not followed, and leave every folder unknown. */
void judge_pushd(judge *j, shell_state *shell, word_list arguments)
{
    saved_folder *saved = arena_alloc(&j->pool, sizeof *saved);
    judge_had_memory(j, saved != NULL);
    if (!saved || !*arguments || **arguments == '+' || **arguments == '-') {
        shell->folders = (shell_folders){0};
        return;
    }
    *saved = (saved_folder){shell->folders.current, shell->folders.pushed};
    shell->folders.pushed = saved;
    judge_cd(j, shell, arguments);
}

void judge_popd(judge *j, shell_state *shell, word_list arguments)
{
    (void)j;
    const saved_folder *top = *arguments ? NULL : shell->folders.pushed;
    move_to(&shell->folders, top ? top->folder : NULL);
    shell->folders.pushed = top ? top->below : NULL;
}
