/* Opens a file on standard input again, through a read-only mount. A descriptor remembers the mount
 * that it was opened on. Through /dev/stdin, a file that the caller redirected in could otherwise
 * be opened for writing, past the mount that freezes it. */
#include "box/kernel/inside.h"

#include "box/kernel/mounts.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

/* Opens the file on standard input by its path. Returns -1 if no path leads to it, and then no
 * grant of the plan reaches it either. */
static int find_by_name(const struct stat *wanted)
{
    path_text name = {""};
    struct stat status;
    if (readlink("/proc/self/fd/0", name.text, sizeof name.text - 1) < 0)
        return -1;
    int found = open_exactly(AT_FDCWD, name.text);
    if (found >= 0 && fstat(found, &status) == 0 && status.st_dev == wanted->st_dev &&
        status.st_ino == wanted->st_ino)
        return found;
    close_descriptor(&found);
    return -1;
}

bool standard_input_seal(fault *error)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode) ||
        (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return true;
    SCOPED_DESCRIPTOR original = find_by_name(&status);
    if (original < 0 || faccessat(original, "", R_OK, AT_EMPTY_PATH) != 0)
        return true;
    SCOPED_DESCRIPTOR mount = mount_copy(original, MOUNT_PLAIN | MOUNT_ATTR_RDONLY);
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", mount);
    SCOPED_DESCRIPTOR sealed = mount >= 0 ? open(handle, O_RDONLY | O_CLOEXEC) : -1;
    return (sealed >= 0 && lseek(sealed, lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET) >= 0 &&
            dup2(sealed, STDIN_FILENO) == STDIN_FILENO) ||
           machine_refused(error, "make standard input read-only");
}
