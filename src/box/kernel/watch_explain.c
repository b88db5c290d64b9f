/* Decides whether a watched call was a denial that is worth reporting. A false alarm wastes an
 * agent's turn, so this keeps quiet about calls that succeed, and about those that would have
 * failed outside the box as well. */
#include "box/kernel/watch.h"

#include "box/zones/git.h"
#include "box/zones/git_repository.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static bool may_exist(int folder, const char *path)
{
    struct stat status;
    return fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0 ||
           errno == EACCES;
}

/* Git tries to renew the time of a pack that holds an object which it is about to write. If it
 * cannot, it writes the object. */
static bool is_git_pack(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcmp(suffix, ".pack") == 0 && strstr(path, "/objects/pack/pack-");
}

/* True for a path whose denial would tell nobody anything. Python tries to cache every module
 * beside its source, and the C library looks for two files of /etc in nearly every program. Both
 * cope when they cannot. */
static bool is_no_news(const box *self, const char *path)
{
    return is_git_pack(path) || path_is_within(path, "/proc") || path_is_within(path, "/dev/pts") ||
           path_is_within(path, self->folders.home) ||
           (self->host_scratch && path_is_within(path, self->host_scratch)) ||
           strstr(path, "/__pycache__") || strcmp(path, "/etc/nsswitch.conf") == 0 ||
           strcmp(path, "/etc/locale.alias") == 0;
}

static bool meets_precondition(const watcher *watch, precondition needs, const char *path)
{
    if (needs == NEEDS_FILE)
        return may_exist(AT_FDCWD, path);
    return needs == NEEDS_NOTHING || !may_exist(watch->root, path + 1);
}

/* In mode full, all that is in the box and not covered can be read, even what the plan lacks, such
 * as the made-up /etc/passwd. */
static bool is_readable_anyway(const watcher *watch, const decision *answer, const char *path)
{
    return watch->self->is_full && answer->where != ZONE_FRAMEWORK && !answer->is_blocked &&
           may_exist(watch->root, path + 1);
}

/* Gives the reason of git's settings to a denied config.lock. In a read-only repository, that lock
 * is what git fails to write. */
static void explain_git_settings(box_event *event)
{
    if (event->kind == EVENT_WRITE && !event->answer.allowed &&
        strcmp(file_base_name(event->subject), "config.lock") == 0 &&
        git_is_folder(path_parent(event->subject).text))
        event->answer = decision_refuse(event->answer.where, GIT_SETTINGS);
}

void watch_explain(const watcher *watch, const attempted_access *attempt)
{
    const box *self = watch->self;
    if (access_is_standard_device(attempt->path.text) || is_no_news(self, attempt->path.text))
        return;
    path_text resolved;
    path_resolve_under(watch->root, attempt->folder.text, attempt->path.text, attempt->follows_link,
                       &resolved);
    const char *path = resolved.text;
    access_mode mode = attempt->kind == EVENT_WRITE ? ACCESS_WRITE : ACCESS_READ;
    box_event event = {attempt->kind, path, .answer = access_in_box(self->reach, path, mode)};
    explain_git_settings(&event);
    if (!event.answer.allowed && !is_no_news(self, path) &&
        meets_precondition(watch, attempt->needs, path) &&
        !(mode == ACCESS_READ && is_readable_anyway(watch, &event.answer, path)))
        events_report(watch->log, &event);
}
