/* Builds the box's file system from the plan, on an empty tmpfs, and moves into it. */
#include "box/kernel/furnish.h"
#include "box/kernel/mounts.h"
#include "box/zones/places.h"
#include "box/zones/view.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define BLANKS BOX_FOLDER "/blanks"

enum { DETACH = 2 }; /* MNT_DETACH, whose header clashes with <linux/mount.h> */

/* The descriptors of a root that is being built. */
typedef struct {
    int root;
    int blank_file, blank_folder; /* read-only and of mode 000, to be mounted over what is hidden */
} building;

/* Mounts a small file system that holds the blank file and the blank folder. */
static bool make_blanks(building *site)
{
    SCOPED_DESCRIPTOR blanks = mount_new("tmpfs", (const char *const[]){"mode", "0", NULL},
                                         MOUNT_PLAIN | MOUNT_ATTR_NOEXEC);
    if (blanks < 0 || mknodat(blanks, "file", S_IFREG, 0) != 0 ||
        mkdirat(blanks, "folder", 0) != 0 || !mount_make_read_only(blanks) ||
        !mount_make_point(site->root, BLANKS, true) || !mount_attach(site->root, BLANKS, blanks))
        return false;
    site->blank_file = open_exactly(blanks, "file");
    site->blank_folder = open_exactly(blanks, "folder");
    return site->blank_file >= 0 && site->blank_folder >= 0;
}

/* Mounts a lock. What is hidden or masked is covered with a blank, whose copy is read-only because
 * the original is. What is frozen or pinned is covered with itself, and so can no longer be renamed
 * or removed. */
static bool add_lock(const building *site, const plan_entry *entry)
{
    SCOPED_DESCRIPTOR target = open_exactly(site->root, entry->path + 1);
    struct stat status;
    if (target < 0 || fstat(target, &status) != 0)
        return entry->kind == ENTRY_MASKED && errno == ENOENT;
    int source = target;
    if (entry->kind == ENTRY_HIDDEN || entry->kind == ENTRY_MASKED)
        source = S_ISDIR(status.st_mode) ? site->blank_folder : site->blank_file;
    SCOPED_DESCRIPTOR copy =
        mount_copy(source, entry->kind == ENTRY_FROZEN ? MOUNT_ATTR_RDONLY : 0);
    return mount_attach_at(target, copy);
}

static bool add_entry(const building *site, const plan_entry *entry)
{
    if (entry->kind == ENTRY_LINK)
        return mount_make_link(site->root, entry->path, entry->why);
    if (entry_is_lock(entry))
        return add_lock(site, entry);
    /* Someone who grants /dev/kvm means it to work as a device. */
    bool is_device = path_is_within(entry->path, "/dev") && !place_scratch_above(entry->path);
    unsigned attributes = is_device ? MOUNT_ATTR_NOSUID : MOUNT_PLAIN;
    if (entry->kind != ENTRY_WRITE || is_device)
        attributes |= MOUNT_ATTR_RDONLY;
    const char *source = entry->source ? entry->source : entry->path;
    return furnish_from_host(site->root, source, entry->path, attributes);
}

/* True for an entry that has nothing to apply to in the view. The plan was made by looking at the
 * user's files, and a view lacks those that git does not know. */
static bool is_absent_from_view(const plan *reach, const plan_entry *entry)
{
    if (!view_covers(reach, entry->path))
        return false;
    if (view_has_nothing_to_lock(reach, entry))
        return true;
    SCOPED_DESCRIPTOR found = open_exactly(AT_FDCWD, entry->path);
    return found < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP);
}

static bool add_entries(const building *site, const plan *reach, fault *error)
{
    for (size_t i = 0; i < plan_count(reach); i++)
        if (!is_absent_from_view(reach, plan_at(reach, i)) && !add_entry(site, plan_at(reach, i)))
            return fault_set(error, "cannot confine: cannot mount %s: %s", plan_at(reach, i)->path,
                             errno_text(errno));
    return true;
}

/* Mounts an empty tmpfs as the new root. Older kernels mount only onto a tree that is attached, so
 * it goes on top of the old root. Absolute paths still start in the old one, which is how the
 * sources are found. */
static bool start_root(building *site)
{
    if (syscall(SYS_mount, NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        return false;
    SCOPED_DESCRIPTOR old_root = open_exactly(AT_FDCWD, "/");
    site->root = mount_new("tmpfs", (const char *const[]){"mode", "755", NULL}, MOUNT_PLAIN);
    return old_root >= 0 && mount_attach_at(old_root, site->root) && make_blanks(site);
}

/* Makes the new root read-only, moves into it and detaches the old one. pivot_root() also moves the
 * command, which has the same root as init. */
static bool enter(int root)
{
    return mount_make_read_only(root) && fchdir(root) == 0 &&
           syscall(SYS_pivot_root, ".", ".") == 0 && syscall(SYS_umount2, ".", DETACH) == 0 &&
           chdir("/") == 0;
}

bool root_build_and_enter(const box *self, fault *error)
{
    building site = {-1, -1, -1};
    mode_t callers_mask = umask(0);
    bool ok = (start_root(&site) || machine_refused(error, "mount a new root")) &&
              (!self->reach->view || view_mount(self->reach->view, error)) &&
              furnish_root(self, site.root, error) && add_entries(&site, self->reach, error) &&
              (enter(site.root) || machine_refused(error, "enter the new root"));
    umask(callers_mask);
    close_descriptor(&site.root);
    close_descriptor(&site.blank_file);
    close_descriptor(&site.blank_folder);
    return ok;
}

bool root_add_lock(const plan_entry *entry, fault *error)
{
    SCOPED_DESCRIPTOR root = open_exactly(AT_FDCWD, "/");
    SCOPED_DESCRIPTOR blank_file = open_exactly(AT_FDCWD, BLANKS "/file");
    SCOPED_DESCRIPTOR blank_folder = open_exactly(AT_FDCWD, BLANKS "/folder");
    return add_lock(&(building){root, blank_file, blank_folder}, entry) || errno == ENOENT ||
           fault_set(error, "cannot confine: cannot mount %s: %s", entry->path, errno_text(errno));
}
