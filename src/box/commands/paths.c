/* Judging by zone a path that a command names. */
#include "base/text.h"
#include "box/commands/judge.h"

#include <sys/stat.h>

static void check(judge *j, const char *folder, const char *path, path_use use)
{
    if (!judge_spend(j, strlen(folder) + strlen(path)))
        return;
    decision answer =
        access_check_operand(j->reach, folder, path, use == USE_READ ? ACCESS_READ : ACCESS_WRITE);
    if (!answer.allowed)
        judge_refuse(j, decision_refuse(answer.where, "%s: %s", answer.reason,
                                        text_show(span_of(path)).text));
}

/* Checks the folder that holds whatever starts at `at` in `word`. */
static void check_folder_before(judge *j, const char *folder, const char *word, const char *at,
                                path_use use)
{
    while (at > word && at[-1] != '/')
        at--;
    const char *holder = at == word ? "." : arena_string(&j->pool, span_between(word, at));
    if (judge_had_memory(j, holder != NULL) && holder)
        check(j, folder, holder, use);
}

/* The pattern is also judged as if it were a name, which catches `*.pem` where those are hidden. */
static void check_pattern(judge *j, const char *folder, const char *word, path_use use)
{
    check_folder_before(j, folder, word, strstr(word, MARK_WILDCARD), use);
    const char *name = judge_replace(j, word, MARK_WILDCARD, "");
    if (name)
        check(j, folder, name, use);
}

bool word_names_link(const char *folder, const char *word)
{
    const char *base = *word == '/' ? "/" : folder;
    struct stat status;
    return base && lstat(path_join(base, word).text, &status) == 0 && S_ISLNK(status.st_mode);
}

void judge_path(judge *j, const char *folder, const char *word, path_use use)
{
    const char *base = *word == '/' ? "/" : folder;
    if (use == USE_NONE || !j->verdict.allowed || !base || !*word || word_is_computed(word))
        return;
    if (strstr(word, MARK_WILDCARD))
        check_pattern(j, base, word, use);
    else if (use == USE_ENTRY && word_names_link(base, word))
        check_folder_before(j, base, word, word + strlen(word), use);
    else
        check(j, base, word, use);
}
