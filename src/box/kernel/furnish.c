#include "box/kernel/furnish.h"

#include "base/limits.h"
#include "box/kernel/mounts.h"
#include "box/zones/mise.h"
#include "box/zones/places.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

bool furnish_from_host(int root, const char *source, const char *path, unsigned attributes)
{
    SCOPED_DESCRIPTOR original = open_exactly(AT_FDCWD, source);
    struct stat status;
    if (original < 0 || fstat(original, &status) != 0)
        return false;
    SCOPED_DESCRIPTOR copy = mount_copy(original, attributes);
    return copy >= 0 && mount_make_point(root, path, S_ISDIR(status.st_mode)) &&
           mount_attach(root, path, copy);
}

static bool add_new(int root, const char *path, const char *type, const char *const *options,
                    unsigned attributes)
{
    SCOPED_DESCRIPTOR mount = mount_new(type, options, attributes);
    return mount >= 0 && mount_make_point(root, path, true) && mount_attach(root, path, mount);
}

/* Mounts a tmpfs. Its files take memory that RLIMIT_DATA does not see, so the agent's limit on
 * memory is also its size. */
static bool add_scratch(const box *self, int root, const char *path, const char *mode)
{
    size_t megabytes = self->reach->agent->limits.memory_mb;
    char size[32];
    snprintf(size, sizeof size, "%zum", megabytes);
    const char *const options[] = {"mode", mode, megabytes ? "size" : NULL, size, NULL};
    return add_new(root, path, "tmpfs", options, MOUNT_PLAIN);
}

static bool add_outbox(int root)
{
    char size[32];
    snprintf(size, sizeof size, "%d", LIMIT_OUTBOX_BYTES);
    const char *const options[] = {"mode", "700", "size", size, "nr_inodes", "100k", NULL};
    return add_new(root, BOX_OUTBOX, "tmpfs", options, MOUNT_PLAIN);
}

static bool add_all_scratch(const box *self, int root)
{
    const char *kept = self->reach->kept_home;
    return add_scratch(self, root, "/tmp", "1777") && add_scratch(self, root, "/dev/shm", "1777") &&
           (!self->folders.outbox || add_outbox(root)) &&
           (kept ? furnish_from_host(root, kept, BOX_HOME, MOUNT_PLAIN)
                 : add_scratch(self, root, BOX_HOME, "700"));
}

/* A device can still be written through a read-only mount, but its mode cannot be changed. */
static bool add_device(int root, const char *source, const char *path)
{
    return furnish_from_host(root, source, path,
                             MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC);
}

/* Shows the caller's terminal as /dev/console. It is not in the private /dev/pts, and some programs
 * insist that it has a name. */
static void add_terminal(int root)
{
    char name[PATH_MAX];
    if (ttyname_r(STDIN_FILENO, name, sizeof name) == 0)
        add_device(root, name, "/dev/console");
}

static bool add_devices(int root)
{
    static const char *const devices[] = HARMLESS_DEVICES;
    static const known_link links[] = {
        {"/dev/fd", "/proc/self/fd"},       {"/dev/stdin", "/proc/self/fd/0"},
        {"/dev/stdout", "/proc/self/fd/1"}, {"/dev/stderr", "/proc/self/fd/2"},
        {"/dev/ptmx", "pts/ptmx"},
    };
    bool ok = true;
    for (const char *const *device = devices; ok && *device; device++)
        ok = add_device(root, *device, *device);
    for (size_t i = 0; ok && i < COUNT_OF(links); i++)
        ok = mount_make_link(root, links[i].path, links[i].target);
    add_terminal(root);
    const char *const options[] = {"mode", "620", "ptmxmode", "666", NULL};
    return ok &&
           add_new(root, "/dev/pts", "devpts", options, MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC);
}

/* /proc is read-only, because root owns /proc/sys even without capabilities. hidepid leaves init
 * out of it. */
static bool add_proc(int root)
{
    const char *const options[] = {"hidepid", "ptraceable", NULL};
    return add_new(root, "/proc", "proc", options,
                   MOUNT_PLAIN | MOUNT_ATTR_NOEXEC | MOUNT_ATTR_RDONLY);
}

/* Writes a new file in the root, and empties `contents` for the next one. */
static bool add_file(int root, const char *path, buffer *contents)
{
    bool ok =
        !contents->failed && write_file_at(root, path, O_CREAT | O_EXCL, buffer_span(contents));
    buffer_clear(contents);
    return ok;
}

/* Leaves `contents` empty if the host has no such file. */
static void read_from_host(const char *path, buffer *contents)
{
    enum { LONGEST = 64 << 20 };
    path_text resolved;
    fault ignored;
    if (!path_resolve("/", path, NULL, &resolved, &ignored) ||
        !path_read_start(resolved.text, LONGEST, contents))
        buffer_clear(contents);
}

/* Writes the files that resolve names. On the host's network, a name must mean what it does on the
 * host, and some C libraries would ask the name server first if they were not told the order. */
static bool add_name_service(const box *self, int root, buffer *text)
{
    if (self->reach->agent->has_host_network) {
        read_from_host("/etc/resolv.conf", text);
        if (text->length && !add_file(root, "etc/resolv.conf", text))
            return false;
        buffer_add_string(text, "hosts: files dns\n");
        if (!add_file(root, "etc/nsswitch.conf", text))
            return false;
        read_from_host("/etc/hosts", text);
        buffer_add_byte(text, '\n');
    }
    buffer_add_string(text, "127.0.0.1 localhost vetbox\n::1 localhost\n");
    return add_file(root, "etc/hosts", text);
}

static bool add_mise_settings(const box *self, int root, buffer *text)
{
    return !mise_add_settings(self->reach->zones, text) ||
           (mount_make_point(root, path_parent(MISE_SYSTEM_SETTINGS).text, true) &&
            add_file(root, &MISE_SYSTEM_SETTINGS[1], text));
}

static bool add_made_up_files(const box *self, int root, buffer *text)
{
    const char *name = surroundings_user_name(self->reach);
    buffer_printf(text, "%s:x:%u:%u:%s:" BOX_HOME ":/bin/sh\n", name, self->user, self->group,
                  name);
    if (!mount_make_point(root, "/etc", true) || !add_file(root, "etc/passwd", text))
        return false;
    buffer_printf(text, "%s:x:%u:\n", name, self->group);
    if (!add_file(root, "etc/group", text))
        return false;
    for (size_t i = 0; i < made_up_count(&self->made_up); i++) {
        const made_up_file *file = made_up_at(&self->made_up, i);
        if (!mount_make_point(root, path_parent(file->path).text, true) ||
            !write_made_up_file(root, file))
            return false;
    }
    return add_name_service(self, root, text) && add_mise_settings(self, root, text);
}

bool furnish_root(const box *self, int root, fault *error)
{
    if (!add_proc(root))
        return machine_refused(error, "mount a fresh /proc");
    if (!add_devices(root))
        return machine_refused(error, "mount the devices");
    if (!add_all_scratch(self, root))
        return machine_refused(error, "mount scratch space and the home");
    buffer text = {0};
    bool ok = add_made_up_files(self, root, &text) ||
              fault_from_errno(error, "cannot confine: cannot fill /etc");
    buffer_free(&text);
    return ok;
}
