/* What this machine can enforce, and what to tell a user where it cannot. */
#include "box/kernel/inside.h"

#include "box/proxy/curl.h"
#include "box/zones/layout.h"

#include <errno.h>
#include <fcntl.h>

static bool setting_starts_with(const char *path, char digit)
{
    SCOPED_DESCRIPTOR file = open(path, O_RDONLY | O_CLOEXEC);
    char first;
    return file >= 0 && read(file, &first, 1) == 1 && first == digit;
}

static const char *likely_fix(int cause)
{
    if (setting_starts_with("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", '1'))
        return "AppArmor restricts user namespaces here, as on Ubuntu 24.04: install vetbox's "
               "profile, share/vetbox/apparmor/vetbox, into /etc/apparmor.d and load it with "
               "apparmor_parser -r";
    if (setting_starts_with("/proc/sys/kernel/unprivileged_userns_clone", '0'))
        return "Allow user namespaces with sysctl kernel.unprivileged_userns_clone=1";
    if (cause == ENOSPC)
        return "Allow user namespaces with sysctl user.max_user_namespaces=10000";
    if (cause == ENOSYS)
        return "Use Linux 5.19 or later, with no filter on its mount calls";
    return "Allow user namespaces; in a container, start it with --security-opt seccomp=unconfined "
           "--security-opt apparmor=unconfined --security-opt systempaths=unconfined";
}

bool machine_refused(fault *error, const char *step)
{
    int cause = errno;
    return fault_set(error,
                     "cannot confine: the machine refused to %s (%s). %s. Or ask for the weaker "
                     "mode = \"landlock\" under [sandbox] in vetbox.toml",
                     step, errno_text(cause), likely_fix(cause));
}

bool box_check_client_library(fault *error)
{
    return curl_load(error);
}

bool box_find_gaps(const plan *reach, arena *pool, name_list *gaps)
{
    int version = box_landlock_version();
    bool is_full = reach->zones->mode == MODE_FULL;
    bool shares_network = !is_full || reach->agent->has_host_network;
    const struct {
        bool applies;
        const char *gap;
    } known[] = {
        {!is_full, "the names, sizes and owners of files outside can be looked up"},
        {!is_full, "the modes, times and extended attributes of the caller's files can be changed"},
        {!is_full,
         "outside processes and their command lines can be seen, and System V IPC is shared"},
        {!is_full, "blocked programs can be started indirectly, without privileges"},
        {!is_full, "scratch space is on the host, with no size limit"},
        {!is_full, "processes can outlive the run if vetbox's own two are both killed"},
        {!is_full && version < 6,
         "the caller's other processes can be signalled (Landlock before ABI 6)"},
        {shares_network && version < 6,
         "the host's abstract unix sockets can be reached (Landlock before ABI 6)"},
        {!is_full && version < 9,
         "the host's unix sockets can be reached by path (Landlock before ABI 9)"},
        {is_full && version < 9,
         "unix sockets inside readable folders can be reached (Landlock before ABI 9)"},
        {reach->zones->proxy && reach->agent->hosts.count,
         "the company's proxy resolves listed names, so a private address behind one is not "
         "refused"},
        {is_full && layout_reads_under_scratch(reach),
         "a pipe that another process makes during the run, in a readable folder under /tmp, can "
         "be written"},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(known); i++)
        ok = !known[i].applies || names_add(gaps, pool, known[i].gap);
    return ok;
}
