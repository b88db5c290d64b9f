/* Following cd, pushd and popd. Entering a folder is never refused; using it may be. */
#include "box/commands/options.h"

const char *inspect_folder(inspector *self, const char *folder, const char *word)
{
    const char *base = *word == '/' ? "/" : folder;
    path_text resolved;
    fault ignored;
    if (!base || strpbrk(word, MARKS_OF_UNKNOWN_TEXT MARK_WILDCARD) ||
        !inspector_spend(self, strlen(base) + strlen(word)) ||
        !path_resolve(base, *word ? word : ".", NULL, &resolved, &ignored))
        return NULL;
    const char *kept = arena_string(&self->pool, span_of(resolved.text));
    inspector_had_memory(self, kept != NULL);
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

void inspect_cd(inspector *self, shell_state *shell, word_list arguments)
{
    shell_folders *folders = &shell->folders;
    const char *operand = first_operand(arguments);
    if (!operand)
        move_to(folders, self->reach->zones->home);
    else if (word_is(operand, "-"))
        move_to(folders, folders->previous);
    else
        move_to(folders, inspect_folder(self, folders->current, operand));
}

/* The forms that reorder the stack are not followed, and leave every folder unknown. */
void inspect_pushd(inspector *self, shell_state *shell, word_list arguments)
{
    saved_folder *saved = arena_alloc(&self->pool, sizeof *saved);
    inspector_had_memory(self, saved != NULL);
    if (!saved || !*arguments || **arguments == '+' || **arguments == '-') {
        shell->folders = (shell_folders){0};
        return;
    }
    *saved = (saved_folder){shell->folders.current, shell->folders.pushed};
    shell->folders.pushed = saved;
    inspect_cd(self, shell, arguments);
}

void inspect_popd(inspector *self, shell_state *shell, word_list arguments)
{
    (void)self;
    const saved_folder *top = *arguments ? NULL : shell->folders.pushed;
    move_to(&shell->folders, top ? top->folder : NULL);
    shell->folders.pushed = top ? top->below : NULL;
}
