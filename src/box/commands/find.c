/* find: where it starts, what it deletes and what it runs. */
#include "base/system/file.h"
#include "box/commands/options.h"

static const name_set actions_that_run = "-exec -execdir -ok -okdir";
static const name_set actions_that_write = "-fprint -fprint0 -fprintf -fls";
static const name_set tests_with_value =
    "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -regextype "
    "-type -xtype -size -perm -user -group -uid -gid -links -inum -samefile -fstype -mtime -atime "
    "-ctime -mmin -amin -cmin -newer -anewer -cnewer -newermt -used -maxdepth -mindepth -printf";

/* These terms select nothing, so an action after them acts on practically all beneath the start. */
static const name_set selecting_nothing =
    "-depth -xdev -mount -follow -maxdepth -mindepth -print -print0 -printf -ls -true -a -and ( )";

typedef struct {
    inspector *self;
    const shell_state *shell;
    word_list starts, starts_end;
    bool is_selective; /* a test has come before this point */
} search;

static void inspect_removals(const search *s)
{
    for (word_list start = s->starts; !s->is_selective && start < s->starts_end; start++)
        inspect_removal(s->self, s->shell->folders.current, *start);
}

static void inspect_starts(const search *s, path_use use)
{
    for (word_list start = s->starts; start < s->starts_end; start++)
        inspect_path(s->self, s->shell->folders.current, *start, use);
}

/* A pattern that stands for the files found. It is absolute, so -execdir does not change it. */
static const char *files_under(const search *s, const char *start)
{
    const char *folder = inspect_folder(s->self, s->shell->folders.current, start);
    buffer pattern = {0};
    buffer_printf(&pattern, "%s/" MARK_WILDCARD "?" MARK_WILDCARD "*",
                  folder ? folder : MARK_COMPUTED);
    return inspector_keep(s->self, &pattern);
}

static void inspect_run_under(const search *s, const char *start, word_list action, word_list end)
{
    inspector *self = s->self;
    const char *found = files_under(s, start);
    name_list words = {0};
    for (word_list word = action + 1; word < end; word++) {
        const char *filled = inspect_replace(self, *word, "{}", MARK_COMPUTED);
        if (!inspector_add_word(self, &words, word_is(*word, "{}") ? found : filled))
            return;
    }
    shell_state own = *s->shell;
    if (strstr(*action, "dir"))
        own.folders = (shell_folders){0};
    if (words.count && inspector_enter(self)) {
        inspect_program(self, &own, words.each);
        inspector_leave(self);
    }
}

/* Inspects the command of -exec or its kin, and returns the action's last word. */
static word_list inspect_run(const search *s, word_list action)
{
    word_list end = action + 1;
    bool takes_files = false;
    for (; *end && !word_is(*end, ";") && !(word_is(*end, "+") && word_is(end[-1], "{}")); end++)
        takes_files |= word_is(*end, "{}");
    if (takes_files && word_is(file_base_name(action[1]), "rm"))
        inspect_removals(s);
    for (word_list start = s->starts; start < s->starts_end; start++)
        inspect_run_under(s, *start, action, end);
    return *end ? end : end - 1;
}

static bool selects(word_list test)
{
    if (word_is(*test, "-type"))
        return !test[1] || !set_has("f d", span_of(test[1]));
    return !set_has(selecting_nothing, span_of(*test));
}

/* Inspects one test or action, and returns its last word. */
static word_list inspect_term(search *s, word_list term)
{
    span name = span_of(*term);
    if (set_has(actions_that_run, name))
        return inspect_run(s, term);
    if (set_has(actions_that_write, name) && term[1]) {
        inspect_path(s->self, s->shell->folders.current, term[1], USE_WRITE);
        return term + 1;
    }
    if (span_is(name, "-delete")) {
        inspect_removals(s);
        inspect_starts(s, USE_WRITE);
        return term;
    }
    s->is_selective |= selects(term);
    return term + (term[1] && set_has(tests_with_value, name));
}

void inspect_find(inspector *self, shell_state *shell, word_list arguments)
{
    static const char *const here[] = {".", NULL};
    while (*arguments && set_has("-H -L -P -O1 -O2 -O3 --", span_of(*arguments)))
        arguments++;
    word_list term = arguments;
    while (*term && **term != '-' && !set_has("( !", span_of(*term)))
        term++;
    bool has_starts = term > arguments;
    search s = {self, shell, has_starts ? arguments : here, has_starts ? term : here + 1, false};
    inspect_starts(&s, USE_READ);
    for (; *term && inspector_spend(self, (size_t)(s.starts_end - s.starts)); term++)
        term = inspect_term(&s, term);
}
