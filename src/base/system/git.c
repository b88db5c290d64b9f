#include "base/system/git.h"

#include "base/system/file.h"
#include "base/text.h"

#include <unistd.h>

/* The caller's variables that git gets, which it needs to find the user's settings and name. No
 * variable that moves the repository or names a program is among them. */
static const char *const passed_prefixes[] = {
    "HOME=", "XDG_CONFIG_HOME=", "GIT_CONFIG_", "GIT_AUTHOR_",
    "TZ=",   "GIT_COMMITTER_",   "EMAIL=",      "SUDO_UID=",
};

static const char *const fixed_variables[] = {
    "LC_ALL=C",
    "PATH=/usr/bin:/bin",
    "GIT_OPTIONAL_LOCKS=0",
    "GIT_NO_REPLACE_OBJECTS=1",
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ATTR_NOSYSTEM=1",
};

/* The arguments that start every command. They switch off the user's hooks and file monitor, which
 * may be scripts in the work tree that an agent has changed. */
static const char *const fixed_words[] = {
    "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-C",
};

bool git_find(git_setting *git, const char *folder, char *const *environment,
              const program_filter *filter, arena *pool, fault *error)
{
    path_text found;
    if (!process_find("git", environment_get(environment, "PATH"), filter, &found))
        return fault_set(error, "this needs git on PATH%s",
                         filter ? ", in a folder that no agent can write" : "");
    *git = (git_setting){.program = arena_string(pool, span_of(found.text)),
                         .folder = folder,
                         .environment = environment};
    return git->program || fault_out_of_memory(error);
}

static bool add_variable(name_list *list, arena *pool, const char *name, const char *setting)
{
    return !setting || names_add(list, pool, arena_printf(pool, "%s=%s", name, setting));
}

static bool is_passed(const char *variable)
{
    for (size_t i = 0; i < COUNT_OF(passed_prefixes); i++)
        if (span_starts_with(span_of(variable), span_of(passed_prefixes[i])))
            return true;
    return false;
}

static bool list_variables(git_setting git, arena *pool, name_list *list)
{
    bool ok = add_variable(list, pool, "GIT_DIR", git.git_folder) &&
              add_variable(list, pool, "GIT_WORK_TREE", git.git_folder ? git.folder : NULL) &&
              add_variable(list, pool, "GIT_INDEX_FILE", git.index) &&
              add_variable(list, pool, "GIT_OBJECT_DIRECTORY", git.objects) &&
              (git.environment || names_add(list, pool, "GIT_CONFIG_NOSYSTEM=1"));
    for (size_t i = 0; ok && i < COUNT_OF(fixed_variables); i++)
        ok = names_add(list, pool, fixed_variables[i]);
    for (char *const *each = git.environment; ok && each && *each; each++)
        ok = !is_passed(*each) || names_add(list, pool, *each);
    return ok;
}

static bool list_words(git_setting git, const char *const *words, arena *pool, name_list *list)
{
    bool ok = names_add(list, pool, git.program);
    for (size_t i = 0; ok && i < COUNT_OF(fixed_words); i++)
        ok = names_add(list, pool, fixed_words[i]);
    ok = ok && names_add(list, pool, git.folder);
    for (; ok && *words; words++)
        ok = names_add(list, pool, *words);
    return ok;
}

static bool start(git_setting git, const char *const *words, span input, process_output *said,
                  fault *error)
{
    SCOPED_DESCRIPTOR source = input.length ? file_open_temporary() : file_open("/dev/null");
    if (source < 0 || !file_write_all(source, input) || lseek(source, 0, SEEK_SET) != 0)
        return fault_from_errno(error, "cannot write git's input to a temporary file");
    arena pool = {0};
    name_list line = {0};
    name_list variables = {0};
    bool ok = ((list_words(git, words, &pool, &line) && list_variables(git, &pool, &variables)) ||
               fault_out_of_memory(error)) &&
              (git.must_finish ? process_run_apart : process_run)(
                  line.each, (char *const *)variables.each, source, said, error);
    arena_free(&pool);
    return ok;
}

static bool repeat_complaint(const char *command, const process_output *said, fault *error)
{
    span complaint = text_prefix(text_trimmed(buffer_span(&said->err)), 400);
    return fault_set(error, "git %s failed: %.*s", command, (int)complaint.length, complaint.bytes);
}

bool git_ask(git_setting git, const char *const *words, span input, buffer *out, bool *is_yes,
             fault *error)
{
    process_output said = {0};
    bool ok =
        start(git, words, input, &said, error) && (said.succeeded || (is_yes && said.status == 1) ||
                                                   repeat_complaint(words[0], &said, error));
    if (is_yes)
        *is_yes = said.succeeded;
    if (out) {
        buffer_free(out);
        *out = said.out;
        said.out = (buffer){0};
    }
    process_output_free(&said);
    return ok;
}

bool git_run(git_setting git, const char *const *words, span input, buffer *out, fault *error)
{
    return git_ask(git, words, input, out, NULL, error);
}

bool git_select(git_setting git, const char *const *words, const name_list *paths,
                const char *prefix, buffer *selected, fault *error)
{
    buffer list = {0};
    bool is_yes;
    for (size_t i = 0; i < paths->count; i++) {
        buffer_add_string(&list, prefix);
        buffer_add_string(&list, paths->each[i]);
        buffer_add_byte(&list, '\0');
    }
    bool ok = (!list.failed || fault_out_of_memory(error)) &&
              (!paths->count ||
               git_ask(git, words, buffer_span(&list), selected, selected ? &is_yes : NULL, error));
    buffer_free(&list);
    return ok;
}

bool git_run_on(git_setting git, const char *const *words, const name_list *paths, fault *error)
{
    return git_select(git, words, paths, "", NULL, error);
}

bool git_line(git_setting git, const char *const *words, bool may_be_none, arena *pool,
              const char **line, fault *error)
{
    buffer out = {0};
    bool is_yes = true;
    bool ok = git_ask(git, words, SPAN(""), &out, may_be_none ? &is_yes : NULL, error);
    span text = buffer_span(&out);
    text.length -= text.length && text.bytes[text.length - 1] == '\n';
    *line = ok && is_yes ? arena_string(pool, text) : NULL;
    buffer_free(&out);
    return ok && (*line || !is_yes || fault_out_of_memory(error));
}
