#include "box/kernel/mounts.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* The mode of a folder that only leads to a mount. Nothing can be added to it, even inside scratch
 * space. */
enum { PASSAGE_MODE = 0555 };

int mount_new(const char *type, const char *const *options, unsigned attributes)
{
    SCOPED_DESCRIPTOR context = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC);
    bool ok = context >= 0;
    for (; ok && *options; options += 2)
        ok = syscall(SYS_fsconfig, context, options[1] ? FSCONFIG_SET_STRING : FSCONFIG_SET_FLAG,
                     options[0], options[1], 0) == 0;
    if (!ok || syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) != 0)
        return -1;
    return (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, attributes);
}

static bool set_attributes(int mount, unsigned flags, unsigned attributes)
{
    struct mount_attr change = {.attr_set = attributes};
    return syscall(SYS_mount_setattr, mount, "", AT_EMPTY_PATH | flags, &change, sizeof change) ==
           0;
}

int mount_copy(int source, unsigned attributes)
{
    if (source < 0)
        return -1;
    int copy = (int)syscall(SYS_open_tree, source, "",
                            AT_EMPTY_PATH | AT_RECURSIVE | OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
    if (copy < 0 || !attributes || set_attributes(copy, AT_RECURSIVE, attributes))
        return copy;
    close(copy);
    return -1;
}

bool mount_make_read_only(int mount)
{
    return set_attributes(mount, 0, MOUNT_ATTR_RDONLY);
}

static int open_in_root(int root, const char *path)
{
    return open_exactly(root, path[1] ? path + 1 : ".");
}

bool mount_attach_at(int point, int mount)
{
    return point >= 0 && mount >= 0 &&
           syscall(SYS_move_mount, mount, "", point, "",
                   MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0;
}

bool mount_attach(int root, const char *path, int mount)
{
    SCOPED_DESCRIPTOR point = open_in_root(root, path);
    return mount_attach_at(point, mount);
}

static int open_parent(int root, const char *path)
{
    path_text parent = path_parent(path);
    int folder = open_in_root(root, parent.text);
    if (folder >= 0 || errno != ENOENT || !mount_make_point(root, parent.text, true))
        return folder;
    return open_in_root(root, parent.text);
}

bool mount_make_point(int root, const char *path, bool is_folder)
{
    SCOPED_DESCRIPTOR parent = open_parent(root, path);
    const char *name = file_base_name(path);
    return parent >= 0 && ((is_folder ? mkdirat(parent, name, PASSAGE_MODE)
                                      : mknodat(parent, name, S_IFREG, 0)) == 0 ||
                           errno == EEXIST);
}

bool mount_make_link(int root, const char *path, const char *target)
{
    SCOPED_DESCRIPTOR parent = open_parent(root, path);
    return parent >= 0 && (symlinkat(target, parent, file_base_name(path)) == 0 || errno == EEXIST);
}
