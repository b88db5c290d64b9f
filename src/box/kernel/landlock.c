/* The box's Landlock rules. In mode full they are the second wall, and cover the pipes, sockets and
 * signals that mounts do not. In mode landlock they are the only wall around files. The constants
 * are spelt out because older headers lack them. */
#include "box/kernel/inside.h"

#include "box/zones/places.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define CANNOT_APPLY "cannot confine: cannot apply Landlock"

enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_FOLDER = 1 << 3,
    MAKE_CHARACTER_DEVICE = 1 << 6,
    MAKE_BLOCK_DEVICE = 1 << 11,
    ALL_OF_VERSION_2 = (1 << 14) - 1,
    TRUNCATE = 1 << 14,     /* version 3 */
    DEVICE_IOCTL = 1 << 15, /* version 5 */
    REACH_SOCKET = 1 << 16, /* version 9; sockets made inside the box need no grant */

    TO_READ = EXECUTE | READ_FILE | READ_FOLDER,
    TO_WRITE = (ALL_OF_VERSION_2 & ~(MAKE_CHARACTER_DEVICE | MAKE_BLOCK_DEVICE)) | TRUNCATE,
    TO_USE_DEVICE = READ_FILE | WRITE_FILE | TRUNCATE | DEVICE_IOCTL,
    OF_FILES = EXECUTE | TO_USE_DEVICE | REACH_SOCKET,
};

enum { SCOPE_ABSTRACT_SOCKETS = 1 << 0, SCOPE_SIGNALS = 1 << 1 }; /* version 6 */
enum { ASK_FOR_VERSION = 1, RULE_PATH_BENEATH = 1 };

typedef struct {
    int descriptor;
    uint64_t handled; /* the rights that this kernel knows */
} ruleset;

int box_landlock_version(void)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, ASK_FOR_VERSION);
    return version > 0 ? (int)version : 0;
}

/* Version 1 forbids moving a file to another folder, and version 2 does not cover truncation,
 * which in mode full the read-only mounts do. */
bool landlock_check_version(const box *self, fault *error)
{
    int version = box_landlock_version();
    if (version >= (self->is_full ? 2 : 3))
        return true;
    if (version == 0)
        return fault_set(
            error,
            "cannot confine: Landlock is not available, and both modes need it. Use Linux 5.19 "
            "or later with landlock in its lsm= list; in a container, allow the landlock calls");
    return fault_set(error, "cannot confine: Landlock has ABI %d, and this mode needs %s", version,
                     self->is_full ? "2; use Linux 5.19 or later" : "3; use Linux 6.2 or later");
}

static bool allow_descriptor(const ruleset *rules, int descriptor, uint64_t access)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    struct __attribute__((packed)) {
        uint64_t access;
        int32_t descriptor;
    } rule = {access & rules->handled & (S_ISDIR(status.st_mode) ? UINT64_MAX : OF_FILES),
              descriptor};
    return syscall(SYS_landlock_add_rule, rules->descriptor, RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool allow(const ruleset *rules, const char *path, uint64_t access)
{
    SCOPED_DESCRIPTOR descriptor = open_exactly(AT_FDCWD, path);
    return descriptor >= 0 && allow_descriptor(rules, descriptor, access);
}

/* A socket or device is usable only if write_access names it, not a folder above it. */
static uint64_t access_to(const plan_entry *entry)
{
    struct stat status;
    if (entry->kind != ENTRY_WRITE)
        return TO_READ;
    bool is_folder = lstat(entry->path, &status) != 0 || S_ISDIR(status.st_mode);
    return is_folder ? TO_WRITE : OF_FILES;
}

static bool allow_plan(const ruleset *rules, const box *self)
{
    for (size_t i = 0; i < plan_count(self->reach); i++) {
        const plan_entry *entry = plan_at(self->reach, i);
        bool is_needed = self->is_full ? entry->kind == ENTRY_WRITE : entry_is_grant(entry);
        if (is_needed && !allow(rules, entry->path, access_to(entry)))
            return false;
    }
    return true;
}

/* The rules for what mode full furnishes. All that is mounted may be read, since the mounts have
 * settled that. */
static bool allow_own_root(const ruleset *rules, const box *self)
{
    return allow(rules, "/", TO_READ) && allow(rules, "/dev/pts", TO_USE_DEVICE) &&
           allow(rules, "/dev/shm", TO_WRITE) && allow(rules, self->folders.temporary, TO_WRITE) &&
           allow(rules, BOX_HOME, TO_WRITE);
}

static bool allow_reading_if_there(const ruleset *rules, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SCOPED_DESCRIPTOR file = open(paths[i], O_PATH | O_CLOEXEC);
        if (file >= 0 && !allow_descriptor(rules, file, READ_FILE))
            return false;
    }
    return true;
}

/* The rules that mode landlock needs in place of a furnished root. It reads the host's own files
 * where mode full makes some up: without the names of users, whoami and Node's userInfo() fail. */
static bool allow_host_essentials(const ruleset *rules, const box *self)
{
    static const char *const users[] = {"/etc/passwd", "/etc/group"};
    static const char *const name_service[] = {"/etc/resolv.conf", "/etc/hosts",
                                               "/etc/nsswitch.conf"};
    if (!allow_reading_if_there(rules, users, COUNT_OF(users)) ||
        (self->reach->agent->has_host_network &&
         !allow_reading_if_there(rules, name_service, COUNT_OF(name_service))))
        return false;
    return allow(rules, "/proc", READ_FILE | READ_FOLDER) &&
           allow(rules, self->host_scratch, TO_READ) &&
           allow(rules, self->folders.temporary, TO_WRITE) &&
           allow(rules, self->folders.home, TO_WRITE);
}

/* Allows the files behind the standard descriptors, each as it was opened, since /dev/stdout and
 * its kin open them anew. Pipes and sockets need no rule. */
static void allow_standard_descriptors(const ruleset *rules)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        int flags = fcntl(descriptor, F_GETFL);
        uint64_t access = isatty(descriptor) ? DEVICE_IOCTL : 0;
        if ((flags & O_ACCMODE) != O_WRONLY)
            access |= READ_FILE;
        if ((flags & O_ACCMODE) != O_RDONLY)
            access |= WRITE_FILE | TRUNCATE;
        if (flags >= 0 && !(flags & O_PATH))
            allow_descriptor(rules, descriptor, access);
    }
}

static bool add_rules(const ruleset *rules, const box *self)
{
    static const char *const devices[] = HARMLESS_DEVICES;
    for (const char *const *device = devices; *device; device++)
        if (!allow(rules, *device, TO_USE_DEVICE))
            return false;
    /* With a transcript, the command does not get the standard descriptors that init has. */
    if (self->printed < 0)
        allow_standard_descriptors(rules);
    return allow_plan(rules, self) &&
           (!self->folders.outbox || allow(rules, self->folders.outbox, TO_WRITE)) &&
           (self->is_full ? allow_own_root : allow_host_essentials)(rules, self);
}

/* Networks are left to the namespace or to seccomp, which also cover the other protocols. */
int landlock_make_rules(const box *self, fault *error)
{
    int version = box_landlock_version();
    struct {
        uint64_t files, network, scopes;
    } handled = {
        .files = ALL_OF_VERSION_2 | (version >= 3 ? TRUNCATE : 0) |
                 (version >= 5 ? DEVICE_IOCTL : 0) | (version >= 9 ? REACH_SOCKET : 0),
        .scopes = version >= 6 ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0,
    };
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules >= 0 && add_rules(&(ruleset){rules, handled.files}, self))
        return rules;
    fault_from_errno(error, CANNOT_APPLY);
    close_descriptor(&rules);
    return -1;
}

bool landlock_restrict(int rules, fault *error)
{
    return syscall(SYS_landlock_restrict_self, rules, 0) == 0 ||
           fault_from_errno(error, CANNOT_APPLY);
}
