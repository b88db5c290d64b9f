/* The process that becomes the agent's program. Init forks it early, so that it does what it can
 * while init mounts. It then waits for init's Landlock rules, sheds its rights and is executed. */
#include "box/kernel/inside.h"

#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/close_range.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define CANNOT_DROP "cannot confine: cannot drop privileges"

/* After this, not even root gains a capability by executing a program. Landlock and seccomp both
 * demand it. */
static bool forbid_new_privileges(fault *error)
{
    for (unsigned long capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0; capability++)
        ;
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 || fault_from_errno(error, CANNOT_DROP);
}

static bool drop_capabilities(fault *error)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0 || fault_from_errno(error, CANNOT_DROP);
}

/* Links each of the plan's home_links into the box's home. The agent may have changed a kept home,
 * so this runs with no more than the agent's own rights. A link is only a convenience, and one that
 * cannot be made is left out. */
static void link_home(const box *self)
{
    const name_list *paths = &self->reach->home_links;
    for (size_t i = 0; i < paths->count; i++) {
        path_text link =
            path_join(self->folders.home, paths->each[i] + strlen(self->reach->zones->home));
        fault ignored;
        if (access(paths->each[i], F_OK) == 0 &&
            file_make_folders(path_parent(link.text).text, &ignored) &&
            symlink(paths->each[i], link.text) != 0)
            continue;
    }
}

/* Lowers a resource limit to `most`, where 0 means no limit. Returns false with errno set. */
static bool lower_limit(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    if (most == 0 || getrlimit(resource, &limit) != 0)
        return most == 0;
    limit.rlim_max = most < limit.rlim_max ? most : limit.rlim_max;
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    return setrlimit(resource, &limit) == 0;
}

/* The limit on memory is RLIMIT_DATA. RLIMIT_AS would kill Node.js, which reserves far more than it
 * uses. */
static bool set_limits(const box *self, fault *error)
{
    const agent_limits *limits = &self->reach->agent->limits;
    size_t processes = limits->processes ? limits->processes + box_own_processes(self) : 0;
    return (control_group_join(&self->whole) && lower_limit(RLIMIT_NPROC, processes) &&
            lower_limit(RLIMIT_FSIZE, (rlim_t)limits->file_mb << 20) &&
            lower_limit(RLIMIT_DATA, (rlim_t)limits->memory_mb << 20)) ||
           fault_from_errno(error, "cannot confine: cannot set the limits");
}

static bool redirect_to_transcript(int printed, fault *error)
{
    SCOPED_DESCRIPTOR nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(printed, STDOUT_FILENO) >= 0 &&
            dup2(printed, STDERR_FILENO) >= 0) ||
           fault_from_errno(error, "cannot confine: cannot take the command's output");
}

/* The steps that need no mount. None may look up a path, since init is changing the root. */
static bool confine_early(const box *self, int to_init, fault *error)
{
    /* Inherited descriptors close only at exec, since a failed exec must still reach the socket of
     * notices. */
    if (syscall(SYS_close_range, 3, ~0U, CLOSE_RANGE_CLOEXEC) != 0)
        return fault_from_errno(error, "cannot confine: cannot close inherited descriptors");
    return (!box_has_own_network(self) || own_network_make(to_init, error)) &&
           forbid_new_privileges(error) && filter_install(self, error);
}

/* Returns the descriptor of the Landlock rules, or -1. If no packet comes, init has failed and said
 * why, so this process only ends. */
static int await_rules(int to_init)
{
    SCOPED_DESCRIPTOR channel = to_init;
    char ignored;
    int rules;
    if (!descriptors_receive(channel, &ignored, 1, &rules, 1))
        _exit(STATUS_NOT_CONFINED);
    return rules;
}

static bool confine(const box *self, int to_init, fault *error)
{
    if (!confine_early(self, to_init, error))
        return false;
    SCOPED_DESCRIPTOR rules = await_rules(to_init);
    if (chdir(self->job->folder) != 0)
        return fault_set(error, "cannot start in %s: %s", self->job->folder, errno_text(errno));
    if ((self->printed >= 0 && !redirect_to_transcript(self->printed, error)) ||
        !drop_capabilities(error) || !landlock_restrict(rules, error))
        return false;
    link_home(self);
    return filter_install_watch(self, error);
}

void command_main(box *self, int to_init)
{
    fault error;
    if (!confine(self, to_init, &error))
        box_fail(self, STATUS_NOT_CONFINED, &error);
    if (self->job->lasts)
        usher_main(self);
    command_execute(self, self->job->words);
}

/* The limits come last, so that a small one cannot make the other steps fail. */
void command_execute(const box *self, const char *const *words)
{
    fault error;
    if (!set_limits(self, &error))
        box_fail(self, STATUS_NOT_CONFINED, &error);
    if (!words)
        _exit(0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &self->callers_mask, NULL);
    environ = (char **)self->environment.each;
    execvp(words[0], (char *const *)words);
    bool is_absent = errno == ENOENT || errno == ENOTDIR;
    fault_set(
        &error, "cannot run %s in the box: %s%s", text_quote(span_of(words[0])).text,
        errno_text(errno),
        is_absent
            ? "; if it or its interpreter lies outside the project, add that folder to runtime"
            : "");
    box_fail(self, is_absent ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE, &error);
}
