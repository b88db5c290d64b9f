#include "run/change/repository.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "base/system/file.h"
#include "base/text.h"

static bool locate(repository *self, const sandbox *zones, arena *pool, fault *error)
{
    if (!git_line(self->git, GIT_WORDS("rev-parse", "--show-toplevel"), false, pool, &self->top,
                  error))
        return fault_add_context(error, "a change needs a git repository at or above %s",
                                 zones->project_root);
    if (!path_is_within(zones->project_root, self->top) || strcmp(self->top, "/") == 0)
        return fault_set(error, "the work tree %s cannot hold a change to %s", self->top,
                         zones->project_root);
    self->git.folder = self->top;
    return git_line(self->git, GIT_WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"),
                    false, pool, &self->common_folder, error) &&
           git_line(self->git, GIT_WORDS("rev-parse", "--show-object-format"), false, pool,
                    &self->object_format, error);
}

/* Notes the tip if this ref is the change's branch. It refuses one that stands in that branch's
 * way: a name is a path, so `a` and `a/b` cannot both be branches. */
static bool take_ref(repository *self, span line, arena *pool, fault *error)
{
    span id = span_take_until(&line, ' ');
    const char *name = arena_string(pool, line);
    if (!name)
        return fault_out_of_memory(error);
    if (strcmp(name, self->ref) == 0) {
        self->tip = arena_string(pool, id);
        return self->tip || fault_out_of_memory(error);
    }
    return !paths_overlap(name, self->ref) ||
           fault_set(error, "git cannot have a branch %s beside %s; choose another branch",
                     self->branch, name + strlen("refs/heads/"));
}

static bool find_tip(repository *self, arena *pool, fault *error)
{
    bool is_valid;
    if (!git_ask(self->git, GIT_WORDS("check-ref-format", self->ref), SPAN(""), NULL, &is_valid,
                 error))
        return false;
    if (!is_valid || self->branch[0] == '-' || strcmp(self->branch, "HEAD") == 0)
        return fault_set(error, "git allows no branch named %s; set `branch` to another",
                         text_quote(span_of(self->branch)).text);
    bool ok = git_run(self->git,
                      GIT_WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                                "refs/remotes", "refs/tags"),
                      SPAN(""), &self->refs, error);
    for (span rest = buffer_span(&self->refs); ok && rest.length;)
        ok = take_ref(self, span_take_until(&rest, '\n'), pool, error);
    return ok;
}

static bool choose_base(repository *self, arena *pool, fault *error)
{
    const char *head;
    bool is_merged = true;
    if (!git_line(self->git, GIT_WORDS("rev-parse", "--quiet", "--verify", "HEAD^{commit}"), true,
                  pool, &head, error))
        return false;
    if (!head)
        return fault_set(error, "%s has no commit for a change to start from; commit once first",
                         self->top);
    if (self->tip && !git_ask(self->git, GIT_WORDS("merge-base", "--is-ancestor", self->tip, head),
                              SPAN(""), NULL, &is_merged, error))
        return false;
    self->continues_branch = !is_merged;
    self->base = is_merged ? head : self->tip;
    const char *tree = arena_printf(pool, "%s^{tree}", self->base);
    return (tree || fault_out_of_memory(error)) &&
           git_line(self->git, GIT_WORDS("rev-parse", tree), false, pool, &self->base_tree, error);
}

bool repository_check_branch_is_idle(const repository *self, fault *error)
{
    buffer listing = {0};
    bool ok =
        git_run(self->git, GIT_WORDS("worktree", "list", "--porcelain"), SPAN(""), &listing, error);
    span place = SPAN("");
    for (span rest = buffer_span(&listing); ok && rest.length;) {
        span line = span_take_until(&rest, '\n');
        if (span_take(&line, "worktree "))
            place = line;
        else if (span_take(&line, "branch ") && span_is(line, self->ref))
            ok = fault_set(error,
                           "the branch %s is checked out in %.*s, and vetbox never touches your "
                           "files; switch to another branch there",
                           self->branch, (int)place.length, place.bytes);
    }
    buffer_free(&listing);
    return ok;
}

bool repository_open(repository *self, const sandbox *zones, const char *branch, arena *pool,
                     fault *error)
{
    *self = (repository){.branch = branch, .ref = arena_printf(pool, "refs/heads/%s", branch)};
    return (self->ref || fault_out_of_memory(error)) &&
           git_find(&self->git, zones->project_root, zones->environment,
                    &(program_filter){sandbox_is_beyond_agents, zones}, pool, error) &&
           locate(self, zones, pool, error) && find_tip(self, pool, error) &&
           choose_base(self, pool, error) && repository_check_branch_is_idle(self, error);
}

static bool is_own(const sandbox *zones, const char *path)
{
    return path_is_within(path, path_join(zones->project_root, OWN_FOLDER).text) ||
           path_is_within(path, zones->traces);
}

bool repository_survey(const repository *self, const sandbox *zones, arena *pool,
                       work_tree_survey *found, fault *error)
{
    const span ignored_mark = SPAN("!! ");
    buffer listing = {0};
    bool ok = git_run(self->git,
                      GIT_WORDS("status", "--porcelain", "-z", "--no-renames", "--ignored=matching",
                                "--untracked-files=normal", "--ignore-submodules=all"),
                      SPAN(""), &listing, error);
    for (span rest = buffer_span(&listing); ok && rest.length;) {
        span item = span_take_until(&rest, '\0');
        span name = span_after(item, ignored_mark.length);
        name.length -= name.bytes[name.length - 1] == '/';
        const char *path = arena_string(pool, name);
        if (path && is_own(zones, path_join(self->top, path).text))
            continue;
        bool is_ignored = span_starts_with(item, ignored_mark);
        found->has_uncommitted_work |= !is_ignored;
        ok = (path && (!is_ignored || names_add(&found->ignored, pool, path))) ||
             fault_out_of_memory(error);
    }
    buffer_free(&listing);
    return ok;
}

static void add_lines_of(const char *path, buffer *out)
{
    buffer contents = {0};
    if (file_read_all(path, LIMIT_POLICY_BYTES, &contents) == FILE_READ)
        buffer_add(out, buffer_span(&contents));
    buffer_add_byte(out, '\n');
    out->failed |= contents.failed;
    buffer_free(&contents);
}

bool repository_add_excludes(const repository *self, const sandbox *zones, arena *pool, buffer *out,
                             fault *error)
{
    const char *chosen;
    if (!git_line(self->git, GIT_WORDS("config", "--path", "--get", "core.excludesFile"), true,
                  pool, &chosen, error))
        return false;
    const char *settings = sandbox_variable(zones, "XDG_CONFIG_HOME");
    if (chosen)
        add_lines_of(chosen[0] == '/' ? chosen : path_join(self->top, chosen).text, out);
    else if (settings)
        add_lines_of(path_join(settings, "git/ignore").text, out);
    else
        add_lines_of(path_join(zones->home, ".config/git/ignore").text, out);
    add_lines_of(path_join(self->common_folder, "info/exclude").text, out);
    return !out->failed || fault_out_of_memory(error);
}

void repository_free(repository *self)
{
    buffer_free(&self->refs);
}
