#include "box/kernel/relock.h"

#include "box/zones/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* True if the lock is in place, or its path is not in the box and needs none. A path that the
 * supervisor cannot look at counts as unlocked, and is left to init, which has more rights. */
static bool lock_stands(int root, const plan_entry *entry, bool *is_gone)
{
    SCOPED_DESCRIPTOR found = open_exactly(root, entry->path + 1);
    struct statx status;
    struct statvfs mount;
    if (found < 0) {
        *is_gone = true;
        return errno == ENOENT || errno == ENOTDIR;
    }
    if (statx(found, "", AT_EMPTY_PATH, STATX_MODE, &status) != 0 || fstatvfs(found, &mount) != 0)
        return false;
    bool is_mount = status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
    bool is_read_only = mount.f_flag & ST_RDONLY;
    if (entry->kind == ENTRY_PINNED)
        return is_mount || is_read_only;
    return is_read_only &&
           (entry->kind == ENTRY_FROZEN || (is_mount && !(status.stx_mode & ALLPERMS)));
}

static bool order_lock(const supervisor *self, const plan_entry *entry, fault *error)
{
    order wanted = {ORDER_LOCK, .lock = entry->kind, .path = path_copy(entry->path)};
    notice answer;
    SCOPED_DESCRIPTOR none = -1;
    if (!order_send(self->orders, &wanted) || !notice_receive(self->orders, &answer, &none))
        return fault_set(error, "the box's init was killed");
    *error = answer.cause;
    return answer.kind == NOTICE_READY;
}

/* Has init mount each lock of `reach` that does not stand, the deepest first. A process whose
 * folder is covered by a later pin stays on the mount beneath, and must meet the locks there
 * too. */
static bool add_missing(const supervisor *self, const plan *reach, bool *is_any_gone, fault *error)
{
    for (size_t i = plan_count(reach); i-- > 0;) {
        const plan_entry *entry = plan_at(reach, i);
        if (entry_is_lock(entry) && entry->kind != ENTRY_MASKED &&
            !lock_stands(self->watch.root, entry, is_any_gone) && !order_lock(self, entry, error))
            return false;
    }
    return true;
}

/* In a view, the locks are on a private copy that nobody outside changes. */
bool relock_first(const supervisor *self, bool *is_any_gone, fault *error)
{
    const plan *first = self->inside.reach;
    *is_any_gone = false;
    return first->view || add_missing(self, first, is_any_gone, error);
}

/* Mode landlock cannot mount. There, layout_finish() fails if a lock has become necessary. */
bool relock(const supervisor *self, fault *error)
{
    const plan *first = self->inside.reach;
    if (first->view)
        return true;
    plan now;
    bool ignored;
    bool ok = plan_make_cautious(&now, first->zones, first->agent, error) &&
              layout_finish(&now, error) && relock_first(self, &ignored, error) &&
              add_missing(self, &now, &ignored, error);
    plan_free(&now);
    return ok;
}
