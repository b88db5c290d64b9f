/* After a run, finds what the agent wrote that the host may obey and that could not be frozen. */
#include "box/zones/git.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "box/zones/client_settings.h"
#include "box/zones/git_named.h"
#include "box/zones/git_worktree.h"
#include "box/zones/view.h"
#include "box/zones/walk.h"

#include <sys/stat.h>
#include <unistd.h>

/* The search for new control files. */
typedef struct {
    plan *reach;
    struct timespec start;
    name_list *found;
    name_list named;    /* resolved; the paths that git's settings name, and the links to them */
    size_t root_length; /* of the granted folder that is being searched */
    bool root_is_git_folder;
} search;

static bool is_named(const char *path, const char *names)
{
    return span_is_among(span_of(file_base_name(path)), names);
}

static bool looks_like_hook(const char *path)
{
    span name = span_of(file_base_name(path));
    return access(path, X_OK) == 0 && !strchr(name.bytes, '.') &&
           (span_starts_with(name, SPAN("pre")) || span_starts_with(name, SPAN("post-")) ||
            span_is(name, "commit-msg") || span_is(name, "reference-transaction"));
}

/* True if some line starts with one of `words`. What cannot be read whole could hold any line. */
static bool may_have_line(const char *path, const char *words)
{
    enum { LONGEST = 16 << 20 };
    buffer contents = {0};
    bool found = !path_read_start(path, LONGEST, &contents) || contents.length == LONGEST;
    for (span rest = buffer_span(&contents); !found && rest.length;) {
        span line = span_trimmed(span_take_until(&rest, '\n'));
        span word = span_take_until(&line, ' ');
        found = span_is_among_ignoring_case(span_take_until(&word, '\t'), words);
    }
    buffer_free(&contents);
    return found;
}

/* `git rebase --continue` and `git cherry-pick --continue` run the steps that are left. A strategy
 * is the name of a program, and update-ref moves a branch that need not be the agent's. */
static bool steers_unfinished_work(const char *path, const char *parent)
{
    if (is_named(path, "git-rebase-todo") ||
        (is_named(path, "todo") && is_named(parent, "sequencer")))
        return may_have_line(path, "exec x update-ref u");
    if (is_named(parent, "sequencer"))
        return is_named(path, "opts") && may_have_line(path, "strategy");
    return is_named(parent, "rebase-merge") && is_named(path, "strategy update-refs");
}

/* Git writes files such as COMMIT_EDITMSG through a link, and ORIG_HEAD through a symbolic ref. */
static bool redirects_a_write(const search *s, const char *path, found_kind kind)
{
    if (kind == FOUND_LINK)
        return s->root_is_git_folder || strstr(path + s->root_length, "/.git/");
    return is_named(path, "ORIG_HEAD") &&
           span_starts_with(span_of(path_read_line(path).text), SPAN("ref:"));
}

/* True for a file that git or a coding agent may obey. A hook or a config counts by its looks too,
 * even outside a git folder: a later run could add the HEAD that makes a repository of its folder,
 * and would leave the file itself unchanged. */
static bool is_control_file(const char *path, found_kind kind)
{
    const char *dot = strrchr(file_base_name(path), '.');
    /* A folder that the agent shut could hold anything. */
    if (kind == FOUND_OPAQUE || is_named(path, ".git") || client_settings_match(path))
        return true;
    path_text parent = path_parent(path);
    if (is_named(parent.text, "hooks"))
        return !(dot && strcmp(dot, ".sample") == 0) &&
               (git_is_folder(path_parent(parent.text).text) || looks_like_hook(path));
    if (is_named(path, "hooks config config.worktree commondir"))
        return git_is_folder(parent.text) || git_looks_like_config(path);
    return (is_named(path, "alternates") && is_named(parent.text, "info")) ||
           steers_unfinished_work(path, parent.text);
}

static bool is_named_by_settings(const search *s, const char *path)
{
    for (size_t i = 0; i < s->named.count; i++)
        if (path_is_within(path, s->named.each[i]))
            return true;
    return false;
}

static bool has_changed(const char *path, struct timespec since)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           (status.st_ctim.tv_sec > since.tv_sec ||
            (status.st_ctim.tv_sec == since.tv_sec && status.st_ctim.tv_nsec >= since.tv_nsec));
}

/* True for a file that may have come with its folder. Renaming a folder changes no time of the
 * files in it, and these files count only by the name of their folder. So they are new if that
 * folder is, or if it has gained or lost any file. */
static bool may_have_moved_in(const search *s, const char *path)
{
    path_text parent = path_parent(path);
    return (client_settings_match(parent.text) || is_named(parent.text, "rebase-merge sequencer") ||
            is_named_by_settings(s, parent.text)) &&
           has_changed(parent.text, s->start);
}

static void note_if_new(const search *s, const char *path)
{
    if (plan_lets_write(s->reach, path) && !view_covers(s->reach, path) &&
        (has_changed(path, s->start) || may_have_moved_in(s, path)))
        s->reach->failed |=
            !names_add(s->found, &s->reach->pool, arena_string(&s->reach->pool, span_of(path)));
}

/* True for a worktree's stand-in, which needs no search, since only git in the box is led to it. */
static bool is_stand_in(const search *s, const char *folder)
{
    return is_named(folder, WORKTREE_STAND_IN) &&
           plan_covering(s->reach, ENTRY_FROZEN,
                         path_join(path_parent(folder).text, "commondir").text);
}

/* Of the many folders of objects, only `info` can hold anything that git obeys. */
static bool is_worth_entering(const char *folder)
{
    return !strstr(folder, ".git/objects/") || is_named(folder, "info");
}

static bool visit(void *context, const char *path, found_kind kind)
{
    const search *s = context;
    if (kind == FOUND_FOLDER)
        return is_worth_entering(path) && !is_stand_in(s, path);
    if (is_named_by_settings(s, path) || is_control_file(path, kind) ||
        redirects_a_write(s, path, kind))
        note_if_new(s, path);
    return false;
}

static bool note_link(void *context, const char *step, const char *target, fault *error)
{
    (void)error;
    search *s = context;
    if (target)
        plan_remember(s->reach, &s->named, step);
    return true;
}

/* Resolves the paths that git's settings name. One that holds the whole territory is left out, or
 * every file would count as a hook. */
static void resolve_named_paths(search *s)
{
    name_list written = {0};
    git_list_named_paths(s->reach, &written);
    for (size_t i = 0; i < written.count; i++) {
        path_text resolved;
        fault ignored;
        if (path_resolve("/", written.each[i], &(path_watcher){note_link, s}, &resolved,
                         &ignored) &&
            !path_is_within(s->reach->agent->territory, resolved.text))
            plan_remember(s->reach, &s->named, resolved.text);
    }
}

void git_find_new_control_files(plan *reach, struct timespec start, name_list *found)
{
    search s = {reach, start, found, .named = {0}};
    resolve_named_paths(&s);
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        if (entry->kind != ENTRY_WRITE || view_covers(reach, entry->path))
            continue;
        s.root_length = strlen(entry->path);
        s.root_is_git_folder = git_is_folder(entry->path);
        walk_folder(entry->path, visit, &s);
    }
}
