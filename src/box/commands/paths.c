/* Asking the zones about a path that a command names. */
#include "base/text.h"
#include "box/commands/inspector.h"

#include <sys/stat.h>

static void check(inspector *self, const char *folder, const char *path, path_use use)
{
    if (!inspector_spend(self, strlen(folder) + strlen(path)))
        return;
    decision answer = access_check_operand(self->reach, folder, path,
                                           use == USE_READ ? ACCESS_READ : ACCESS_WRITE);
    if (!answer.allowed)
        inspector_refuse(self, decision_refuse(answer.where, "%s: %s", answer.reason,
                                               text_show(span_of(path)).text));
}

/* Checks the folder that holds whatever starts at `at` in `word`. */
static void check_folder_before(inspector *self, const char *folder, const char *word,
                                const char *at, path_use use)
{
    while (at > word && at[-1] != '/')
        at--;
    const char *holder = at == word ? "." : arena_string(&self->pool, span_between(word, at));
    if (inspector_had_memory(self, holder != NULL) && holder)
        check(self, folder, holder, use);
}

/* Checks the folder before the first wildcard, and then the pattern as if it were a name. The
 * second catches `*.pem` where those are hidden. */
static void check_pattern(inspector *self, const char *folder, const char *word, path_use use)
{
    check_folder_before(self, folder, word, strstr(word, MARK_WILDCARD), use);
    const char *name = inspect_replace(self, word, MARK_WILDCARD, "");
    if (name)
        check(self, folder, name, use);
}

bool word_names_link(const char *folder, const char *word)
{
    const char *base = *word == '/' ? "/" : folder;
    struct stat status;
    return base && lstat(path_join(base, word).text, &status) == 0 && S_ISLNK(status.st_mode);
}

void inspect_path(inspector *self, const char *folder, const char *word, path_use use)
{
    const char *base = *word == '/' ? "/" : folder;
    if (use == USE_NONE || !self->verdict.allowed || !base || !*word || word_is_computed(word))
        return;
    if (strstr(word, MARK_WILDCARD))
        check_pattern(self, base, word, use);
    else if (use == USE_ENTRY && word_names_link(base, word))
        check_folder_before(self, base, word, word + strlen(word), use);
    else
        check(self, base, word, use);
}
