#include "box/zones/blocked.h"

#include "base/system/file.h"
#include "box/zones/walk.h"

#include <fcntl.h>
#include <sys/stat.h>

static const char *const always_blocked[] = {
    "sudo",   "su",    "doas",      "pkexec",  "shutdown", "reboot",   "poweroff",
    "halt",   "init",  "systemctl", "mkfs",    "dd",       "fdisk",    "mount",
    "umount", "chown", "passwd",    "useradd", "userdel",  "groupadd",
};

bool blocked_has(const sandbox *zones, span name)
{
    for (size_t i = 0; i < COUNT_OF(always_blocked); i++)
        if (span_is(name, always_blocked[i]))
            return true;
    return names_have_span(&zones->block, name) || span_starts_with(name, SPAN("mkfs."));
}

static bool is_blocked_path(const plan *reach, const char *path)
{
    return blocked_has(reach->zones, span_of(file_base_name(path)));
}

/* A link is masked itself. Its target may be a program of many names, such as busybox, so that is
 * masked only if its own name is blocked. */
static void mask(plan *reach, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return;
    plan_add(reach, ENTRY_MASKED, path, "Blocked command");
    path_text target;
    fault ignored;
    if (S_ISLNK(status.st_mode) && path_resolve("/", path, NULL, &target, &ignored) &&
        is_blocked_path(reach, target.text) && lstat(target.text, &status) == 0 &&
        S_ISREG(status.st_mode))
        plan_add(reach, ENTRY_MASKED, target.text, "Blocked command");
}

static void mask_by_name(plan *reach, const char *folder)
{
    SCOPED_DESCRIPTOR opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(always_blocked); i++)
        if (path_may_be_in(opened, always_blocked[i]))
            mask(reach, path_join(folder, always_blocked[i]).text);
    for (size_t i = 0; i < reach->zones->block.count; i++)
        mask(reach, path_join(folder, reach->zones->block.each[i]).text);
}

/* A program can be started from a folder that cannot be listed, so that is asked for each name. */
static bool mask_if_blocked(void *context, const char *path, found_kind kind)
{
    if (kind == FOUND_OPAQUE)
        mask_by_name(context, path);
    else if (is_blocked_path(context, path))
        mask(context, path);
    return false;
}

/* Asking for each name is quicker than listing /usr/bin, but only a listing finds every mkfs.*.
 * Those are installed beside mkfs, or in an sbin. */
static void mask_in(plan *reach, const char *folder)
{
    struct stat status;
    if (strcmp(file_base_name(folder), "sbin") == 0 ||
        lstat(path_join(folder, "mkfs").text, &status) == 0)
        walk_folder(folder, mask_if_blocked, reach);
    else
        mask_by_name(reach, folder);
}

void blocked_add_masks(plan *reach)
{
    for (size_t i = 0; i < reach->program_folders.count; i++)
        mask_in(reach, reach->program_folders.each[i]);
}
