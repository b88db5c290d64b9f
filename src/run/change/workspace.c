#include "run/change/workspace.h"

#include "base/pieces.h"
#include "base/system/errand.h"
#include "base/system/file.h"
#include "base/system/folder.h"

static bool names_a_filter(span attributes)
{
    while (attributes.length) {
        span line = span_trimmed(span_take_line(&attributes));
        if (span_first(line) != '#' &&
            (span_holds(line, SPAN(" filter=")) || span_holds(line, SPAN("\tfilter="))))
            return true;
    }
    return false;
}

/* Refuses attributes that name a filter. That is a program, and would have to read the agent's
 * files outside any box. */
static bool check_attributes(workspace *self, const tracked_file *file, fault *error)
{
    const char *id = arena_string(&self->pool, file->id);
    buffer text = {0};
    bool ok = (id || fault_out_of_memory(error)) &&
              git_run(self->users.git, GIT_WORDS("cat-file", "blob", id), SPAN(""), &text, error);
    ok = ok &&
         (!names_a_filter(buffer_span(&text)) ||
          fault_set(error,
                    "%s sends files through a filter, as Git LFS does, and a gated change runs no "
                    "filter; use a run without `change` in this repository",
                    file->path));
    buffer_free(&text);
    return ok;
}

static bool check_base(workspace *self, fault *error)
{
    const tracked_files *base = &self->base;
    for (const tracked_file *file = base->each; file < base->each + base->count; file++) {
        if (file->mode == MODE_OF_SUBMODULE && file->standing != FILE_UNSEEN)
            return fault_set(error,
                             "%s is a submodule, which a gated change cannot copy; add it to "
                             "`hide` if neither the agent nor the tests need it",
                             file->path);
        if (strcmp(file_base_name(file->path), ATTRIBUTES_NAME) == 0 &&
            !check_attributes(self, file, error))
            return false;
    }
    return !tracked_blocks(base, self->territory) ||
           fault_set(error, "the territory %s is no folder in the base", self->territory);
}

static bool check_territory_is_not_ignored(const workspace *self, fault *error)
{
    for (size_t i = 0; i < self->survey.ignored.count; i++)
        if (path_is_within(self->territory, self->survey.ignored.each[i]))
            return fault_set(error,
                             "git ignores the territory %s, so no change could hold its files",
                             self->territory);
    return true;
}

static bool check_store_is_apart(const workspace *self, fault *error)
{
    return !paths_overlap(self->store.folder, self->users.top) ||
           fault_set(error,
                     "the private copy would lie in the repository %s; set XDG_STATE_HOME to a "
                     "folder outside it",
                     self->users.top);
}

bool workspace_open(workspace *self, const plan *reach, fault *error)
{
    const sandbox *zones = reach->zones;
    const agent_settings *agent = reach->agent;
    repository *users = &self->users;
    self->reach = reach;
    if (zones->mode != MODE_FULL)
        return fault_set(error, "mode \"landlock\" cannot give an agent a private copy; a change "
                                "needs mode \"full\"");
    if (!repository_open(users, zones, agent->change->branch, &self->pool, error))
        return false;
    self->territory = agent->territory + strlen(users->top);
    self->territory += self->territory[0] == '/';
    return tracked_list(&self->base, users->git, users->base_tree, users->top, reach, error) &&
           check_base(self, error) &&
           repository_survey(users, zones, &self->pool, &self->survey, error) &&
           check_territory_is_not_ignored(self, error) &&
           store_find(&self->store, zones, agent, &self->pool, error) &&
           check_store_is_apart(self, error);
}

const char *workspace_path(workspace *self, const char *name)
{
    return arena_string(&self->pool, span_of(store_in_run(&self->store, name).text));
}

static bool put_line(const char *folder, const char *name, buffer *text, fault *error)
{
    buffer_add_byte(text, '\n');
    bool ok = (!text->failed || fault_out_of_memory(error)) &&
              folder_put_file(path_join(folder, name).text, buffer_span(text), error);
    buffer_clear(text);
    return ok;
}

/* protectNTFS and protectHFS keep out of a change the names that Windows and macOS take for
 * `.git`. */
bool workspace_write_git_folder(const workspace *self, const char *folder, const char *commit,
                                const char *objects, fault *error)
{
    buffer text = {0};
    buffer_printf(&text,
                  "[core]\nrepositoryformatversion = 1\nlogAllRefUpdates = true\n"
                  "protectNTFS = true\nprotectHFS = true\n[checkout]\nworkers = 0\n"
                  "[gc]\nauto = 0\n[extensions]\nobjectFormat = %s",
                  self->users.object_format);
    bool ok = put_line(folder, "config", &text, error);
    buffer_printf(&text, "ref: %s", self->users.ref);
    ok = ok && put_line(folder, "HEAD", &text, error);
    buffer_add_string(&text, commit);
    ok = ok && put_line(folder, self->users.ref, &text, error);
    buffer_add_string(&text, objects);
    ok = ok && put_line(folder, "objects/info/alternates", &text, error);
    buffer_free(&text);
    return ok;
}

static bool make_private_git(workspace *self, fault *error)
{
    const repository *users = &self->users;
    const char *folder = workspace_path(self, "git");
    self->git = (git_setting){
        .program = users->git.program,
        .folder = folder,
        .git_folder = folder,
        .index = workspace_path(self, "base.index"),
    };
    if (!folder || !self->git.index)
        return fault_out_of_memory(error);
    buffer_add_string(&self->excludes, BYTECODE_FOLDER "/\n");
    /* An attribute could make git show a text as binary, and so keep its lines from the policy. */
    return repository_add_excludes(users, self->reach->zones, &self->pool, &self->excludes,
                                   error) &&
           workspace_write_git_folder(self, self->git.git_folder, users->base,
                                      path_join(users->common_folder, "objects").text, error) &&
           folder_put_file(path_join(self->git.git_folder, "info/exclude").text,
                           buffer_span(&self->excludes), error) &&
           folder_put_file(path_join(self->git.git_folder, "info/attributes").text,
                           SPAN("* !diff\n"), error) &&
           git_run(self->git, GIT_WORDS("read-tree", users->base_tree), SPAN(""), NULL, error);
}

/* True if some ignored path may hold what was built from the project's sources. The listed ones
 * hold only what was installed. */
static bool may_hold_builds(const name_list *ignored)
{
    static const char *const others[] = {"node_modules", ".venv", "venv", ".env", BYTECODE_FOLDER};
    size_t known = 0;
    for (size_t i = 0; i < ignored->count; i++)
        for (size_t j = 0; j < COUNT_OF(others); j++)
            known += strcmp(file_base_name(ignored->each[i]), others[j]) == 0;
    return known < ignored->count;
}

static bool name_checkout(workspace *self, checkout *named, const char *name, file_standing least)
{
    *named = (checkout){
        .folder = arena_printf(&self->pool, "%s/%s", self->store.folder, name),
        .least = least,
        .must_look_new = may_hold_builds(&self->survey.ignored),
    };
    return named->folder != NULL;
}

typedef struct {
    workspace *self;
    bool ok;
    fault error;
} side_update;

static void update_clean(void *context)
{
    side_update *job = context;
    job->ok = checkout_update(&job->self->clean, job->self->git, &job->self->base, &job->error);
}

/* Brings the agent's copy to the base. The clean checkout is brought there too, on a second thread,
 * if the agent sees the rest of the project in it, or if a verifying command will need it and it
 * has never been written, which is slow. */
static bool update_checkouts(workspace *self, fault *error)
{
    side_update clean = {self, .ok = true};
    errand beside;
    bool needs_clean = self->territory[0] ||
                       (self->reach->agent->change->verify_count && !checkout_exists(&self->clean));
    if (needs_clean)
        errand_start(&beside, update_clean, &clean);
    bool ok = checkout_update(&self->copy, self->git, &self->base, error);
    if (needs_clean)
        errand_await(&beside);
    if (!clean.ok)
        *error = clean.error;
    return ok && clean.ok;
}

bool workspace_fill(workspace *self, fault *error)
{
    if (!name_checkout(self, &self->copy, "copy", FILE_IN_TERRITORY) ||
        !name_checkout(self, &self->clean, "clean", FILE_SHOWN))
        return fault_out_of_memory(error);
    return store_take(&self->store, self->reach->zones->project_root, error) &&
           make_private_git(self, error) && update_checkouts(self, error) &&
           file_make_folders(path_join(self->copy.folder, self->territory).text, error);
}

bool workspace_fork_index(workspace *self, const char *name, git_setting *git, fault *error)
{
    *git = self->git;
    git->index = workspace_path(self, name);
    return (git->index || fault_out_of_memory(error)) &&
           folder_copy_file(self->git.index, git->index, error);
}

void workspace_close(workspace *self)
{
    store_release(&self->store);
    checkout_free(&self->copy);
    checkout_free(&self->clean);
    buffer_free(&self->excludes);
    tracked_free(&self->base);
    repository_free(&self->users);
    arena_free(&self->pool);
}
