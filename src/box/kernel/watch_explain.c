/* A false alarm wastes an agent's turn too, so this keeps quiet about calls that succeed and about
 * those that would have failed outside the box as well. */
#include "box/kernel/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static bool may_exist(int folder, const char *path)
{
    struct stat status;
    return fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0 ||
           errno == EACCES;
}

/* Python tries to cache every module beside its source, and the C library looks for two files in
 * nearly every program. Both cope when they cannot. */
static bool is_no_news(const box *self, const char *path)
{
    return path_is_within(path, "/proc") || path_is_within(path, "/dev/pts") ||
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

/* In mode full, all that is there and not covered can be read: /etc/passwd is a made-up one. */
static bool is_readable_anyway(const watcher *watch, const decision *answer, const char *path)
{
    return watch->self->is_full && answer->where != ZONE_FRAMEWORK && !answer->is_blocked &&
           may_exist(watch->root, path + 1);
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
    if (!event.answer.allowed && !is_no_news(self, path) &&
        meets_precondition(watch, attempt->needs, path) &&
        !(mode == ACCESS_READ && is_readable_anyway(watch, &event.answer, path)))
        events_report(watch->log, &event);
}
