#include "run/change/gather.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "base/system/folder.h"
#include "base/text.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    workspace *space;
    gathered_change *change;
    arena *pool;
    name_list files, attribute_files; /* to be added */
    size_t bytes;
} gathering;

static bool admit(gathering *job, const char *name, fault *error)
{
    path_text path = path_join(job->space->copy.folder, name);
    struct stat status;
    if (lstat(path.text, &status) != 0 || (S_ISREG(status.st_mode) && access(path.text, R_OK) != 0))
        return fault_set(error, "the file %s cannot be read; make it readable, or remove it",
                         text_quote(span_of(name)).text);
    job->bytes += (size_t)status.st_size;
    if (job->bytes > LIMIT_CHANGED_BYTES ||
        job->files.count + job->attribute_files.count == LIMIT_CHANGED_FILES)
        return fault_set(error,
                         "the change is larger than the limit of %d files and %d MiB, which it "
                         "reached at %s; remove what was built or installed",
                         LIMIT_CHANGED_FILES, LIMIT_CHANGED_BYTES >> 20,
                         text_quote(span_of(name)).text);
    bool is_attributes = strcmp(file_base_name(name), ATTRIBUTES_NAME) == 0;
    return names_add(is_attributes ? &job->attribute_files : &job->files, job->pool, name) ||
           fault_out_of_memory(error);
}

static bool stage_ignore_rules(const gathering *job, fault *error)
{
    const tracked_files *base = &job->space->base;
    name_list rules = {0};
    for (const tracked_file *file = base->each; file < base->each + base->count; file++)
        if (strcmp(file_base_name(file->path), ".gitignore") == 0 &&
            !names_add(&rules, job->pool, file->path))
            return fault_out_of_memory(error);
    return folder_renew(job->change->git.folder, error) &&
           git_run_on(job->change->git, GIT_WORDS("checkout-index", "-z", "--stdin"), &rules,
                      error);
}

/* Admits the new files that the base's rules do not ignore. Git lists the ignored ones, in the
 * order in which it got them. The prefix keeps it from taking a name that starts with a colon for
 * an instruction. */
static bool admit_new_files(gathering *job, fault *error)
{
    const span prefix = SPAN("./");
    const name_list *new = &job->change->scan.new;
    buffer ignored = {0};
    bool ok = !new->count || (stage_ignore_rules(job, error) &&
                              git_select(job->change->git,
                                         GIT_WORDS("check-ignore", "--no-index", "-z", "--stdin"),
                                         new, prefix.bytes, &ignored, error));
    span rest = buffer_span(&ignored);
    for (size_t i = 0; ok && i < new->count; i++) {
        if (rest.length > prefix.length && strcmp(rest.bytes + prefix.length, new->each[i]) == 0)
            span_take_until(&rest, '\0');
        else
            ok = admit(job, new->each[i], error);
    }
    buffer_free(&ignored);
    return ok;
}

static bool add_to_index(const gathering *job, const name_list *names, fault *error)
{
    git_setting git = job->change->git;
    bool ok = folder_renew(git.folder, error);
    for (size_t i = 0; ok && i < names->count; i++)
        ok = folder_copy_file(path_join(job->space->copy.folder, names->each[i]).text,
                              path_join(git.folder, names->each[i]).text, error);
    return ok && git_run_on(git, GIT_WORDS("update-index", "--add", "--replace", "-z", "--stdin"),
                            names, error);
}

/* Git takes attributes from the index. So the agent's own .gitattributes, and its removals, go in
 * after its other files, where they cannot affect how those are stored. */
static bool make_tree(gathering *job, fault *error)
{
    gathered_change *change = job->change;
    for (size_t i = 0; i < change->scan.edited.count; i++)
        if (!admit(job, change->scan.edited.each[i], error))
            return false;
    return admit_new_files(job, error) && add_to_index(job, &job->files, error) &&
           add_to_index(job, &job->attribute_files, error) &&
           git_run_on(change->git, GIT_WORDS("update-index", "--force-remove", "-z", "--stdin"),
                      &change->scan.missing, error) &&
           folder_renew(change->git.folder, error) &&
           git_line(change->git, GIT_WORDS("write-tree"), false, job->pool, &change->tree, error);
}

static bool list_paths(const gathering *job, fault *error)
{
    gathered_change *change = job->change;
    buffer listing = {0};
    bool ok = git_run(job->space->git,
                      GIT_WORDS("diff-tree", "-r", "-z", "--name-only", job->space->users.base_tree,
                                change->tree),
                      SPAN(""), &listing, error);
    for (span rest = buffer_span(&listing); ok && rest.length;)
        ok = names_add(&change->paths, job->pool,
                       arena_string(job->pool, span_take_until(&rest, '\0'))) ||
             fault_out_of_memory(error);
    buffer_free(&listing);
    return ok;
}

static bool write_diff(const gathering *job, const char *form, buffer *out, fault *error)
{
    return git_run(
        job->space->git,
        GIT_WORDS("diff-tree", "-p", "-M", form, job->space->users.base_tree, job->change->tree),
        SPAN(""), out, error);
}

/* The diff that is kept has the bytes of binary files too, so that `git apply` takes it. */
static bool keep_diff(const gathering *job, fault *error)
{
    span diff = buffer_span(&job->change->diff);
    bool has_binary = span_holds(diff, SPAN("\nBinary files "));
    buffer whole = {0};
    bool ok = (!has_binary || write_diff(job, "--binary", &whole, error)) &&
              folder_put_file(path_join(job->space->store.folder, STORE_LAST_DIFF).text,
                              has_binary ? buffer_span(&whole) : diff, error);
    buffer_free(&whole);
    return ok;
}

/* True if a change may touch this path. The box keeps the agent from locked files that exist, but
 * it cannot lock a name that is absent, so that is checked here. */
static bool may_change(const workspace *space, const char *name)
{
    const plan *reach = space->reach;
    path_text path = path_join(space->users.top, name);
    for (size_t i = 0; i < reach->zones->frozen.count; i++)
        if (path_is_within(path.text, reach->zones->frozen.each[i]))
            return false;
    return tracked_standing_of(reach, path.text) == FILE_IN_TERRITORY &&
           !plan_covering(reach, ENTRY_FROZEN, path.text) && strcmp(name, space->territory) != 0;
}

static bool check_paths(const workspace *space, const name_list *paths, fault *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!may_change(space, paths->each[i]))
            return fault_set(error,
                             "the change touches %s, which is hidden or read-only for agents; "
                             "undo that",
                             text_quote(span_of(paths->each[i])).text);
    return paths->count ||
           fault_set(error, "there is no change: every file of the territory is as in the base, or "
                            "is ignored by git");
}

bool gather_change(workspace *space, gathered_change *change, fault *error)
{
    gathering job = {space, change, &change->scan.pool, .bytes = 0};
    unlink(path_join(space->store.folder, STORE_LAST_DIFF).text);
    if (!scan_copy(space, &change->scan, error) ||
        !workspace_fork_index(space, "change.index", &change->git, error))
        return false;
    change->git.folder = workspace_path(space, "stage");
    return (change->git.folder || fault_out_of_memory(error)) && make_tree(&job, error) &&
           list_paths(&job, error) && write_diff(&job, "--full-index", &change->diff, error) &&
           keep_diff(&job, error) && check_paths(space, &change->paths, error);
}

void gathered_discard_strays(const workspace *space, const gathered_change *change)
{
    for (size_t i = 0; i < change->scan.strays.count; i++)
        folder_remove(path_join(space->copy.folder, change->scan.strays.each[i]).text);
}

void gathered_free(gathered_change *change)
{
    scan_free(&change->scan);
    buffer_free(&change->diff);
    *change = (gathered_change){0};
}
