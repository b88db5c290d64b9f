#include "box/kernel/watch.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#define NONE NO_ARGUMENT

const watched_path watched_paths[] = {
    {SCMP_SYS(open), EVENT_WRITE, NONE, 0, 1, NEEDS_FILE, true},
    {SCMP_SYS(openat), EVENT_WRITE, 0, 1, 2, NEEDS_FILE, true},
    {SCMP_SYS(creat), EVENT_WRITE, NONE, 0, NONE, NEEDS_NOTHING, true},
    {SCMP_SYS(truncate), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, true},
    {SCMP_SYS(mkdir), EVENT_WRITE, NONE, 0, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(mkdirat), EVENT_WRITE, 0, 1, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(mknod), EVENT_WRITE, NONE, 0, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(mknodat), EVENT_WRITE, 0, 1, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(symlink), EVENT_WRITE, NONE, 1, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(symlinkat), EVENT_WRITE, 1, 2, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(link), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, false},
    {SCMP_SYS(link), EVENT_WRITE, NONE, 1, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(linkat), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, false},
    {SCMP_SYS(linkat), EVENT_WRITE, 2, 3, NONE, NEEDS_NO_FILE, false},
    {SCMP_SYS(unlink), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, false},
    {SCMP_SYS(unlinkat), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, false},
    {SCMP_SYS(rmdir), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, false},
    {SCMP_SYS(rename), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, false},
    {SCMP_SYS(rename), EVENT_WRITE, NONE, 1, NONE, NEEDS_NOTHING, false},
    {SCMP_SYS(renameat), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, false},
    {SCMP_SYS(renameat), EVENT_WRITE, 2, 3, NONE, NEEDS_NOTHING, false},
    {SCMP_SYS(renameat2), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, false},
    {SCMP_SYS(renameat2), EVENT_WRITE, 2, 3, NONE, NEEDS_NOTHING, false},
    {SCMP_SYS(chmod), EVENT_WRITE, NONE, 0, NONE, NEEDS_FILE, true},
    {SCMP_SYS(fchmodat), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, true},
    {SCMP_SYS(utimensat), EVENT_WRITE, 0, 1, NONE, NEEDS_FILE, false},
    {SCMP_SYS(execve), EVENT_EXECUTE, NONE, 0, NONE, NEEDS_FILE, true},
    {SCMP_SYS(execveat), EVENT_EXECUTE, 0, 1, NONE, NEEDS_FILE, true},
};
const size_t watched_path_count = COUNT_OF(watched_paths);

enum { SMALLEST_PAGE = 4096, MOST_PATHS_OF_A_CALL = 2 };

/* From Linux 6.6, SYNC_WAKE_UP has the paused process and the supervisor hand the processor
 * straight to each other. Older kernels refuse it, which does no harm. */
void watch_start(watcher *watch, int calls)
{
    enum { SYNC_WAKE_UP = 1 };
    watch->calls = calls;
    ioctl(calls, SECCOMP_IOW(4, __u64), SYNC_WAKE_UP);
}

/* Reads a path from another process's memory. It reads a page at a time, since the page after the
 * path's end may not exist. */
static bool read_text(pid_t process, uint64_t address, path_text *into)
{
    for (size_t done = 0; address && done < sizeof into->text;) {
        size_t in_page = SMALLEST_PAGE - (address + done) % SMALLEST_PAGE;
        size_t room = sizeof into->text - done;
        struct iovec ours = {into->text + done, in_page < room ? in_page : room};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it points into the other process */
        struct iovec theirs = {(void *)(uintptr_t)(address + done), ours.iov_len};
        if (process_vm_readv(process, &ours, 1, &theirs, 1, 0) != (ssize_t)ours.iov_len)
            return false;
        if (memchr(ours.iov_base, '\0', ours.iov_len))
            return into->text[0];
        done += ours.iov_len;
    }
    return false;
}

static bool read_folder(pid_t process, int descriptor, path_text *into)
{
    char link[64];
    if (descriptor == AT_FDCWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", process);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", process, descriptor);
    ssize_t length = readlink(link, into->text, sizeof into->text - 1);
    into->text[length > 0 ? length : 0] = '\0';
    return into->text[0] == '/';
}

static void apply_open_flags(attempted_access *attempt, uint64_t flags)
{
    if (!(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)))
        attempt->kind = EVENT_READ;
    if (flags & O_CREAT)
        attempt->needs = flags & O_EXCL ? NEEDS_NO_FILE : NEEDS_NOTHING;
    attempt->follows_link = !(flags & (O_NOFOLLOW | O_EXCL));
}

static bool read_attempt(const struct seccomp_notif *call, const watched_path *row,
                         attempted_access *attempt)
{
    const __u64 *arguments = call->data.args;
    attempt->kind = row->kind;
    attempt->needs = row->needs;
    attempt->follows_link = row->follows_link;
    if (row->open_flags != NONE)
        apply_open_flags(attempt, arguments[row->open_flags]);
    memcpy(attempt->folder.text, "/", 2);
    int folder = row->folder == NONE ? AT_FDCWD : (int)arguments[row->folder];
    return read_text((pid_t)call->pid, arguments[row->path], &attempt->path) &&
           (attempt->path.text[0] == '/' ||
            read_folder((pid_t)call->pid, folder, &attempt->folder));
}

void watch_take_call(const watcher *watch)
{
    struct seccomp_notif call = {0};
    if (ioctl(watch->calls, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    attempted_access attempts[MOST_PATHS_OF_A_CALL];
    size_t count = 0;
    for (size_t i = 0; i < watched_path_count && count < COUNT_OF(attempts); i++)
        if (watched_paths[i].call == call.data.nr)
            count += read_attempt(&call, &watched_paths[i], &attempts[count]);
    struct seccomp_notif_resp go_on = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    /* If this fails, the process that called is gone, and what was read may be another
     * process's. */
    if (ioctl(watch->calls, SECCOMP_IOCTL_NOTIF_SEND, &go_on) != 0)
        return;
    for (size_t i = 0; i < count; i++)
        watch_explain(watch, &attempts[i]);
}
