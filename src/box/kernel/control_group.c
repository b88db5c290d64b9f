#include "box/kernel/control_group.h"

#include "base/pieces.h"
#include "base/system/descriptors.h"
#include "box/kernel/inside.h"
#include "box/zones/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/xattr.h>

#define HIERARCHY "/sys/fs/cgroup"

/* A group that hands controllers to those beneath it can hold no process itself. So the processes
 * of the caller's group move to a new one of this name, beside the boxes. */
#define OUTSIDE "vetbox-outside"
#define BOX_PREFIX "vetbox-box-"

/* The limits are on a box's group, and its processes in one beneath that. The box's group then uses
 * the controllers itself, and nobody can switch them off from above while it lives. */
#define LEAF "processes"

enum { PERIOD_MICROSECONDS = 100000, MOST_SETTING_BYTES = 1 << 20, MOST_TRIES = 100 };

static bool write_setting(const char *group, const char *name, const char *text)
{
    return write_file_at(AT_FDCWD, path_join(group, name).text, 0, span_of(text));
}

static bool read_setting(const char *group, const char *name, buffer *text)
{
    return file_read_all(path_join(group, name).text, MOST_SETTING_BYTES, text) == FILE_READ;
}

/* Finds the group beneath which boxes go: the caller's own, or the one from which an earlier run
 * moved the caller to OUTSIDE. */
static bool find_parent(path_text *parent)
{
    buffer text = {0};
    bool is_found = false;
    read_setting("/proc/self", "cgroup", &text);
    for (span rest = buffer_span(&text); rest.length && !is_found;) {
        span line = span_take_line(&rest);
        is_found = span_take(&line, "0::");
        snprintf(parent->text, sizeof parent->text, HIERARCHY "%.*s", (int)line.length, line.bytes);
    }
    buffer_free(&text);
    if (strcmp(file_base_name(parent->text), OUTSIDE) == 0)
        *parent = path_parent(parent->text);
    return is_found && access(HIERARCHY "/cgroup.controllers", F_OK) == 0;
}

/* The first controller that the limits need and that this list of the group lacks, or NULL. */
static const char *find_missing(const char *group, const char *list, const agent_limits *limits)
{
    buffer text = {0};
    const char *missing = NULL;
    read_setting(group, list, &text);
    text.length = span_trimmed(buffer_span(&text)).length;
    if (limits->cpu_percent && !span_is_among(SPAN("cpu"), buffer_string(&text)))
        missing = "cpu";
    if (limits->total_memory_mb && !span_is_among(SPAN("memory"), buffer_string(&text)))
        missing = "memory";
    buffer_free(&text);
    return missing;
}

static bool enable_controllers(const char *group, const agent_limits *limits)
{
    return (!limits->total_memory_mb ||
            write_setting(group, "cgroup.subtree_control", "+memory")) &&
           (!limits->cpu_percent || write_setting(group, "cgroup.subtree_control", "+cpu"));
}

static bool is_topmost(const char *group)
{
    return access(path_join(group, "cgroup.type").text, F_OK) != 0;
}

/* True if the processes of this group may be moved to OUTSIDE. systemd expects to find a unit's
 * processes where it put them, unless it has delegated the unit. */
static bool may_rearrange(const char *parent)
{
    buffer members = {0};
    char own[32];
    snprintf(own, sizeof own, "%d\n", getpid());
    bool is_alone =
        read_setting(parent, "cgroup.procs", &members) && span_is(buffer_span(&members), own);
    buffer_free(&members);
    return is_alone || access("/run/systemd/system", F_OK) != 0 ||
           getxattr(parent, "user.delegate", NULL, 0) > 0 ||
           getxattr(parent, "trusted.delegate", NULL, 0) > 0 ||
           access(path_join(parent, OUTSIDE).text, F_OK) == 0;
}

static bool refuse(fault *error, const char *cause, const char *detail)
{
    return fault_set(error,
                     "cannot confine: limits.total_memory_mb and limits.cpus need a cgroup v2 that "
                     "is delegated to you, and %s%s. Start vetbox with `systemd-run --user --scope "
                     "-p Delegate=yes vetbox ...`, or in a service with Delegate=yes; in a "
                     "container, make " HIERARCHY " writable. Or drop those limits",
                     cause, detail);
}

static bool check_parent(path_text *parent, const agent_limits *limits, fault *error)
{
    if (!find_parent(parent))
        return refuse(error, HIERARCHY " is no cgroup v2", "");
    const char *missing = find_missing(parent->text, "cgroup.controllers", limits);
    if (missing)
        return refuse(error, "yours lacks the controller ", missing);
    if (access(parent->text, W_OK) != 0 ||
        access(path_join(parent->text, "cgroup.procs").text, W_OK) != 0)
        return refuse(error, "you cannot write ", parent->text);
    return is_topmost(parent->text) || may_rearrange(parent->text) ||
           refuse(error, "systemd has not delegated ", parent->text);
}

bool box_check_whole_limits(const agent_limits *limits, fault *error)
{
    path_text parent;
    return !agent_has_whole_limits(limits) || check_parent(&parent, limits, error);
}

static void move_processes_outside(const char *parent)
{
    path_text outside = path_join(parent, OUTSIDE);
    buffer members = {0};
    mkdir(outside.text, 0755);
    read_setting(parent, "cgroup.procs", &members);
    for (span rest = buffer_span(&members); rest.length;)
        write_file_at(AT_FDCWD, path_join(outside.text, "cgroup.procs").text, 0,
                      span_take_line(&rest));
    buffer_free(&members);
}

/* Has the parent group hand its controllers down, for which it must first be emptied. A process may
 * start another while they are being moved, so this can take a few rounds. */
static bool prepare_parent(const char *parent, const agent_limits *limits)
{
    for (int tries = 0; find_missing(parent, "cgroup.subtree_control", limits); tries++) {
        if (tries == MOST_TRIES)
            return false;
        if (!is_topmost(parent))
            move_processes_outside(parent);
        if (!enable_controllers(parent, limits) && errno != EBUSY)
            return false;
    }
    return true;
}

/* Removes a box's group. It tries for a while, since the kernel takes a moment to count the last
 * process out. */
static void remove_group(const char *path)
{
    for (int tries = 0;
         rmdir(path_join(path, LEAF).text) != 0 && errno == EBUSY && tries < MOST_TRIES; tries++)
        poll(NULL, 0, 10);
    rmdir(path);
}

/* Removes a box's group if no supervisor holds its lock. A supervisor takes the lock before it
 * makes the leaf, so a group with no leaf is left alone. */
static bool remove_if_abandoned(void *context, const char *path, found_kind kind)
{
    (void)context;
    if (kind != FOUND_FOLDER ||
        !span_starts_with(span_of(file_base_name(path)), SPAN(BOX_PREFIX)) ||
        access(path_join(path, LEAF).text, F_OK) != 0)
        return false;
    SCOPED_DESCRIPTOR folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0)
        remove_group(path);
    return false;
}

void box_clear_leftovers(void)
{
    path_text parent;
    if (find_parent(&parent))
        walk_folder(parent.text, remove_if_abandoned, NULL);
}

/* Limits memory and forbids swap, to which memory past the limit would otherwise move. A kernel
 * that does not count swap lacks that setting, which is harmless only if the machine has no
 * swap. */
static bool limit_memory(const char *group, size_t megabytes)
{
    char text[32];
    snprintf(text, sizeof text, "%zuM", megabytes);
    struct sysinfo machine;
    return write_setting(group, "memory.max", text) &&
           (write_setting(group, "memory.swap.max", "0") ||
            (sysinfo(&machine) == 0 && machine.totalswap == 0));
}

static bool limit_processors(const char *group, size_t percent)
{
    char text[64];
    snprintf(text, sizeof text, "%zu %d", percent * PERIOD_MICROSECONDS / 100, PERIOD_MICROSECONDS);
    return write_setting(group, "cpu.max", text);
}

static bool furnish_group(control_group *group, const agent_limits *limits)
{
    const char *path = group->path.text;
    path_text leaf = path_join(path, LEAF);
    group->folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (group->folder < 0 || flock(group->folder, LOCK_EX) != 0 ||
        (limits->total_memory_mb && !limit_memory(path, limits->total_memory_mb)) ||
        (limits->cpu_percent && !limit_processors(path, limits->cpu_percent)) ||
        !enable_controllers(path, limits) || mkdir(leaf.text, 0700) != 0)
        return false;
    group->members = open(path_join(leaf.text, "cgroup.procs").text, O_WRONLY | O_CLOEXEC);
    return group->members >= 0;
}

bool control_group_make(control_group *group, const agent_limits *limits, fault *error)
{
    path_text parent;
    if (!agent_has_whole_limits(limits))
        return true;
    if (!check_parent(&parent, limits, error))
        return false;
    box_clear_leftovers();
    path_text path = path_join(parent.text, BOX_PREFIX "XXXXXX");
    if (prepare_parent(parent.text, limits) && mkdtemp(path.text))
        group->path = path;
    return (group->path.text[0] && furnish_group(group, limits)) ||
           refuse(error, "the kernel refused a step: ", errno_text(errno));
}

bool control_group_join(const control_group *group)
{
    return group->members < 0 || write(group->members, "0", 1) == 1;
}

size_t control_group_take_kills(control_group *group)
{
    size_t before = group->known_kills;
    buffer events = {0};
    if (group->path.text[0])
        read_setting(group->path.text, "memory.events", &events);
    for (span rest = buffer_span(&events); rest.length;) {
        span line = span_take_line(&rest);
        int64_t count;
        if (span_take(&line, "oom_kill ") && span_take_number(&line, &count))
            group->known_kills = (size_t)count;
    }
    buffer_free(&events);
    return group->known_kills - before;
}

void control_group_remove(control_group *group)
{
    descriptor_discard(&group->members);
    if (group->path.text[0])
        remove_group(group->path.text);
    descriptor_discard(&group->folder);
}
