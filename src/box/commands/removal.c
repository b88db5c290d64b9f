/* rm, and recursive removal of the root or the home folder. */
#include "box/commands/options.h"

/* The folder that `word` empties, or NULL if a pattern picks only some of what is there. */
static const char *emptied_folder(inspector *self, const char *folder, const char *word)
{
    const char *wildcard = strstr(word, MARK_WILDCARD);
    if (!wildcard)
        return inspect_folder(self, folder, word);
    bool starts_name = wildcard == word || wildcard[-1] == '/';
    if (!starts_name || wildcard[strspn(wildcard, MARK_WILDCARD "*/")])
        return NULL;
    const char *before = arena_string(&self->pool, span_between(word, wildcard));
    return inspector_had_memory(self, before != NULL) ? inspect_folder(self, folder, before) : NULL;
}

void inspect_removal(inspector *self, const char *folder, const char *word)
{
    const char *emptied = *word ? emptied_folder(self, folder, word) : NULL;
    const char *home = self->reach->zones->home;
    if (emptied && word_is(emptied, "/"))
        inspector_block(self, "recursive removal of /");
    else if (emptied && home && path_is_within(home, emptied))
        inspector_block(self, "recursive removal of the home folder");
}

/* True for -r, -R and --recursive, which may be cut short. */
static bool is_recursive(word_list arguments)
{
    option_reader reader = {.rest = arguments};
    for (option found; option_next(&reader, &found);)
        if (set_has("-r -R", found.name) ||
            (found.name.length > 2 && span_starts_with(SPAN("--recursive"), found.name)))
            return true;
    return false;
}

void inspect_rm(inspector *self, shell_state *shell, word_list arguments)
{
    const char *folder = shell->folders.current;
    bool removes_trees = is_recursive(arguments);
    option_reader reader = {.rest = arguments};
    for (option found; option_next(&reader, &found);) {
        if (found.name.length)
            continue;
        /* Of a link, rm takes only the link. */
        if (removes_trees && !word_names_link(folder, found.value))
            inspect_removal(self, folder, found.value);
        inspect_path(self, folder, found.value, USE_ENTRY);
    }
}
