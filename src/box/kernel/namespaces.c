/* Makes a box's new namespaces usable: maps the user, names the host, limits root's processes and
 * brings up the loopback. */
#include "box/kernel/inside.h"

#include "base/system/descriptors.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>

/* Once it has wrapped, the kernel hands out no process id below this one. */
enum { FIRST_REUSED_PID = 300, HIGHEST_PID = 4194304 };

static bool map_to_itself(const char *file, unsigned id)
{
    char line[64];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    return write_file_at(AT_FDCWD, file, 0, span_of(line));
}

static bool pid_max_is_per_namespace(void)
{
    struct utsname kernel;
    if (uname(&kernel) != 0)
        return false;
    char *dot;
    long major = strtol(kernel.release, &dot, 10);
    long minor = *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;
    return major > 6 || (major == 6 && minor >= 14);
}

static bool write_setting(const char *file, size_t number)
{
    char text[32];
    snprintf(text, sizeof text, "%zu", number);
    return write_file_at(AT_FDCWD, file, 0, span_of(text));
}

/* RLIMIT_NPROC never binds root. For root, the namespace therefore gets only as many process ids as
 * the limit allows. */
static bool limit_processes_of_root(const box *self, fault *error)
{
    size_t limit = self->reach->agent->limits.processes;
    if (!limit || !self->is_root || limit > HIGHEST_PID - FIRST_REUSED_PID)
        return true;
    /* Before Linux 6.14 the write below would limit the whole machine. */
    if (!pid_max_is_per_namespace())
        return fault_set(error,
                         "cannot confine: a limit on root's processes needs Linux 6.14; run as an "
                         "ordinary user, or drop that limit");
    return (write_setting("/proc/sys/kernel/pid_max",
                          FIRST_REUSED_PID + limit + box_own_processes(self) - 1) &&
            write_setting("/proc/sys/kernel/ns_last_pid", FIRST_REUSED_PID)) ||
           fault_from_errno(
               error, "cannot confine: cannot limit root's processes; run as an ordinary user");
}

bool namespaces_set_up(const box *self, fault *error)
{
    if (!write_file_at(AT_FDCWD, "/proc/self/setgroups", 0, SPAN("deny")) ||
        !map_to_itself("/proc/self/uid_map", self->user) ||
        !map_to_itself("/proc/self/gid_map", self->group))
        return machine_refused(error, "map the user into the namespace");
    if (sethostname("vetbox", strlen("vetbox")) != 0)
        return machine_refused(error, "give the namespace its rights");
    return limit_processes_of_root(self, error);
}

bool own_network_make(int to_init, fault *error)
{
    if (unshare(CLONE_NEWNET) != 0)
        return machine_refused(error, "make the namespaces");
    SCOPED_DESCRIPTOR any = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    if (any < 0 || ioctl(any, SIOCSIFFLAGS, &loopback) != 0)
        return machine_refused(error, "bring up the private loopback");
    SCOPED_DESCRIPTOR network = ioctl(any, SIOCGSKNS);
    return (network >= 0 && descriptors_send(to_init, "", 1, &network, 1)) ||
           fault_from_errno(error, "cannot confine: cannot hand the network to init");
}

bool own_network_join(int to_command, fault *error)
{
    char ignored;
    SCOPED_DESCRIPTOR network = -1;
    return (descriptors_receive(to_command, &ignored, 1, &network, 1) &&
            setns(network, CLONE_NEWNET) == 0) ||
           machine_refused(error, "enter the private network");
}
