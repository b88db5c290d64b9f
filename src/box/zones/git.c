#include "box/zones/git.h"

#include "base/memory.h"
#include "base/stack.h"
#include "base/system/file.h"
#include "box/zones/runtime.h"
#include "box/zones/view.h"
#include "box/zones/walk.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const control_names[] = {"hooks", "config", "config.worktree", "commondir"};

static bool freeze_link(void *context, const char *step, const char *target, fault *error)
{
    (void)error;
    if (target)
        plan_add(context, ENTRY_FROZEN, step, GIT_CONTROL);
    return true;
}

/* Freezing only ever takes access away, so following an agent's links here is safe. An agent could
 * shut a folder now and open it in the box, so one that cannot be searched is frozen whole. */
static bool resolve_freezing_links(plan *reach, const char *base, const char *path,
                                   path_text *resolved)
{
    fault ignored;
    if (path_resolve(base, path, &(path_watcher){freeze_link, reach}, resolved, &ignored))
        return true;
    path_text last_folder = path_parent(resolved->text);
    if (access(last_folder.text, X_OK) != 0 && errno == EACCES)
        plan_add(reach, ENTRY_FROZEN, last_folder.text, GIT_CONTROL);
    return false;
}

OWN_FRAME static bool may_hold(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0 || errno == EACCES;
}

/* An agent can take HEAD away for a run, but not the frozen config. */
static bool is_git_folder(const char *path)
{
    return may_hold(path, "HEAD") || (may_hold(path, "config") && may_hold(path, "hooks"));
}

/* A hook is often a link to a script in the work tree. */
static bool freeze_hook_target(void *context, const char *path, found_kind kind)
{
    path_text target;
    if (kind == FOUND_LINK && resolve_freezing_links(context, "/", path, &target) &&
        access(target.text, F_OK) == 0)
        plan_add(context, ENTRY_FROZEN, target.text, GIT_CONTROL);
    return false;
}

OWN_FRAME static void freeze_controls(plan *reach, const char *git_folder)
{
    for (size_t i = 0; i < COUNT_OF(control_names); i++) {
        path_text control;
        if (!resolve_freezing_links(reach, git_folder, control_names[i], &control))
            continue;
        /* An absent hooks folder is made before a run: there it troubles no `git add`. */
        bool is_hooks = i == 0;
        if (is_hooks || access(control.text, F_OK) == 0)
            plan_add(reach, ENTRY_FROZEN, control.text, GIT_CONTROL);
        if (is_hooks)
            walk_folder(control.text, freeze_hook_target, reach);
    }
}

static void freeze_git_folder(plan *reach, const char *git_folder);

static bool freeze_if_git_folder(void *context, const char *path, found_kind kind)
{
    if (kind == FOUND_OPAQUE)
        plan_add(context, ENTRY_FROZEN, path, GIT_CONTROL);
    if (kind != FOUND_FOLDER || !is_git_folder(path))
        return true;
    freeze_git_folder(context, path);
    return false;
}

OWN_FRAME static path_text *join_on_heap(const char *folder, const char *name)
{
    path_text *joined = memory_alloc(sizeof *joined);
    if (joined)
        *joined = path_join(folder, name);
    return joined;
}

/* Git folders can lie inside one another hundreds deep, so no path is kept on the stack. */
static void freeze_git_folders_in(plan *reach, const char *git_folder, const char *name)
{
    path_text *path = join_on_heap(git_folder, name);
    if (path)
        walk_folder_at(path, freeze_if_git_folder, reach);
    reach->failed |= !path;
    memory_free(path);
}

static void freeze_git_folder(plan *reach, const char *git_folder)
{
    freeze_controls(reach, git_folder);
    freeze_git_folders_in(reach, git_folder, "modules");
    freeze_git_folders_in(reach, git_folder, "worktrees");
}

/* A `.git` that is a file names the real folder. Returns false if it is no such file. */
static bool read_pointer(const char *file, path_text *written)
{
    path_text line = path_read_line(file);
    const span prefix = SPAN("gitdir: ");
    if (!span_starts_with(span_of(line.text), prefix))
        return false;
    memcpy(written->text, line.text + prefix.length, strlen(line.text) - prefix.length + 1);
    return true;
}

static void freeze_repository(plan *reach, const char *top)
{
    path_text found;
    path_text written;
    if (view_covers(reach, top) || !resolve_freezing_links(reach, top, ".git", &found))
        return;
    if (read_pointer(found.text, &written)) {
        plan_add(reach, ENTRY_FROZEN, found.text, GIT_CONTROL);
        if (!resolve_freezing_links(reach, top, written.text, &found))
            return;
    }
    if (is_git_folder(found.text) && plan_covering(reach, ENTRY_WRITE, found.text))
        freeze_git_folder(reach, found.text);
}

static bool resolve_pointer_in(const char *folder, const char *name, path_text *resolved)
{
    fault ignored;
    return path_resolve(folder, path_read_line(path_join(folder, name).text).text, NULL, resolved,
                        &ignored);
}

/* An agent may have written the worktree's `.git`. It counts only if the repository, which no
 * agent can write, points back at it. */
static void show_repository_of_worktree(plan *reach, const char *top)
{
    path_text pointer = path_join(top, ".git");
    path_text written;
    path_text own_folder;
    path_text found;
    fault ignored;
    if (read_pointer(pointer.text, &written) &&
        path_resolve(top, written.text, NULL, &own_folder, &ignored) &&
        !sandbox_is_agents_ground(reach->zones, own_folder.text) &&
        resolve_pointer_in(own_folder.text, "gitdir", &found) &&
        strcmp(found.text, pointer.text) == 0 &&
        resolve_pointer_in(own_folder.text, "commondir", &found) &&
        path_is_within(own_folder.text, found.text))
        runtime_add(reach, found.text, "The repository of this worktree");
}

void git_add_to_plan(plan *reach)
{
    const agent_settings *agent = reach->agent;
    freeze_repository(reach, agent->territory);
    for (size_t i = 0; i < agent->write_access.count; i++)
        freeze_repository(reach, agent->write_access.each[i]);
    /* write_access may name the project's `.git` itself. */
    if (strcmp(reach->zones->project_root, agent->territory) != 0)
        freeze_repository(reach, reach->zones->project_root);
    if (!agent->reads_only_listed && !reach->view) {
        show_repository_of_worktree(reach, reach->zones->project_root);
        show_repository_of_worktree(reach, agent->territory);
    }
}

typedef struct {
    plan *reach;
    struct timespec start;
    name_list *found;
} search;

/* A later run could add the HEAD that makes a repository of their folder, and would then leave
 * these two unchanged. So they are also known by their looks. */
static bool looks_like_config(const char *path)
{
    enum { ENOUGH = 1 << 16 };
    static const char *const sections[] = {"[core", "[include", "[alias", "[filter", "[diff"};
    buffer start = {0};
    bool found = false;
    if (path_read_start(path, ENOUGH, &start))
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            found |= strcasestr(buffer_string(&start), sections[i]) != NULL;
    buffer_free(&start);
    return found;
}

static bool looks_like_hook(const char *path)
{
    span name = span_of(file_base_name(path));
    return access(path, X_OK) == 0 && !strchr(name.bytes, '.') &&
           (span_starts_with(name, SPAN("pre")) || span_starts_with(name, SPAN("post-")) ||
            span_is(name, "commit-msg") || span_is(name, "reference-transaction"));
}

static bool is_control_file(const char *path, found_kind kind)
{
    const char *name = file_base_name(path);
    const char *dot = strrchr(name, '.');
    if (kind == FOUND_FOLDER)
        return false;
    /* A folder that the agent shut could hold anything. */
    if (kind == FOUND_OPAQUE || strcmp(name, ".git") == 0)
        return true;
    path_text parent = path_parent(path);
    if (strcmp(file_base_name(parent.text), "hooks") == 0)
        return !(dot && strcmp(dot, ".sample") == 0) &&
               (is_git_folder(path_parent(parent.text).text) || looks_like_hook(path));
    for (size_t i = 0; i < COUNT_OF(control_names); i++)
        if (strcmp(name, control_names[i]) == 0)
            return is_git_folder(parent.text) || looks_like_config(path);
    return false;
}

struct timespec git_file_clock(void)
{
    struct timespec now = {0};
#ifdef CLOCK_REALTIME_COARSE
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
#endif
    return now;
}

static bool has_changed(const char *path, struct timespec since)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           (status.st_ctim.tv_sec > since.tv_sec ||
            (status.st_ctim.tv_sec == since.tv_sec && status.st_ctim.tv_nsec >= since.tv_nsec));
}

static bool note_if_new(void *context, const char *path, found_kind kind)
{
    search *s = context;
    if (is_control_file(path, kind) && !plan_covering(s->reach, ENTRY_FROZEN, path) &&
        has_changed(path, s->start))
        s->reach->failed |=
            !names_add(s->found, &s->reach->pool, arena_string(&s->reach->pool, span_of(path)));
    return !strstr(path, "/.git/objects/");
}

void git_find_new_control_files(plan *reach, struct timespec start, name_list *found)
{
    search s = {reach, start, found};
    if (!reach->view)
        walk_folder(reach->agent->territory, note_if_new, &s);
    for (size_t i = 0; i < reach->agent->write_access.count; i++)
        if (!view_covers(reach, reach->agent->write_access.each[i]))
            walk_folder(reach->agent->write_access.each[i], note_if_new, &s);
}
