/* The seccomp filters: one refuses system calls, and one pauses those that watch.h looks at. Unix
 * sockets and the terminal session are left alone, since asyncio and window resizing need them. A
 * foreign architecture's calls kill the process. */
#include "box/kernel/inside.h"

#include "box/kernel/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* These calls are newer than some versions of libseccomp. Their numbers are the same on every
 * architecture that vetbox runs on. */
enum { CALL_FCHMODAT2 = 452, CALL_OPEN_TREE_ATTR = 467 };

static const int forbidden_calls[] = {
    SCMP_SYS(mount),
    SCMP_SYS(umount2),
    SCMP_SYS(pivot_root),
    SCMP_SYS(chroot),
    SCMP_SYS(open_tree),
    CALL_OPEN_TREE_ATTR,
    SCMP_SYS(move_mount),
    SCMP_SYS(fsopen),
    SCMP_SYS(fsconfig),
    SCMP_SYS(fsmount),
    SCMP_SYS(fspick),
    SCMP_SYS(mount_setattr),
    SCMP_SYS(unshare),
    SCMP_SYS(setns),
    SCMP_SYS(io_uring_setup),
    SCMP_SYS(io_uring_enter),
    SCMP_SYS(io_uring_register),
    SCMP_SYS(bpf),
    SCMP_SYS(add_key),
    SCMP_SYS(request_key),
    SCMP_SYS(keyctl),
    SCMP_SYS(open_by_handle_at),
    SCMP_SYS(perf_event_open),
    SCMP_SYS(userfaultfd),
    SCMP_SYS(syslog),
};

typedef struct {
    scmp_filter_ctx context;
    int failure; /* a negative errno, once a step has failed */
} filter;

typedef struct scmp_arg_cmp condition;

static void add_rule(filter *rules, uint32_t action, int call, unsigned count,
                     const condition *conditions)
{
    int status = seccomp_rule_add_array(rules->context, action, call, count, conditions);
    rules->failure = status ? status : rules->failure;
}

static void refuse(filter *rules, int answer, int call, unsigned count, const condition *conditions)
{
    add_rule(rules, SCMP_ACT_ERRNO((uint32_t)answer), call, count, conditions);
}

static condition has_bits(unsigned argument, uint64_t bits)
{
    return (condition){argument, SCMP_CMP_MASKED_EQ, bits, bits};
}

/* Compares only the low half of an argument. That is all that the kernel reads of an int, so bits
 * in the high half must not get a call past the filter. */
static condition int_equals(unsigned argument, uint32_t number)
{
    return (condition){argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, number};
}

static void refuse_if(filter *rules, int answer, int call, condition test)
{
    refuse(rules, answer, call, 1, &test);
}

static void refuse_namespaces(filter *rules)
{
    static const uint64_t flags[] = {CLONE_NEWUSER, CLONE_NEWNS,  CLONE_NEWPID,   CLONE_NEWNET,
                                     CLONE_NEWIPC,  CLONE_NEWUTS, CLONE_NEWCGROUP};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        refuse_if(rules, EPERM, SCMP_SYS(clone), has_bits(0, flags[i]));
    /* The flags of clone3 lie in memory, out of a filter's sight. ENOSYS makes libc fall back on
     * clone. */
    refuse(rules, ENOSYS, SCMP_SYS(clone3), 0, NULL);
}

static void refuse_sockets(filter *rules, bool may_use_network)
{
    condition beyond_the_usual = {0, SCMP_CMP_GT, may_use_network ? AF_NETLINK : AF_UNIX, 0};
    refuse_if(rules, EAFNOSUPPORT, SCMP_SYS(socket), beyond_the_usual);
    refuse_if(rules, EAFNOSUPPORT, SCMP_SYS(socketpair), (condition){0, SCMP_CMP_NE, AF_UNIX, 0});
    if (!may_use_network)
        return;
    for (uint64_t family = AF_INET + 1; family < AF_NETLINK; family++)
        if (family != AF_INET6)
            refuse_if(rules, EAFNOSUPPORT, SCMP_SYS(socket),
                      (condition){0, SCMP_CMP_EQ, family, 0});
    /* Programs list interfaces through the routing protocol, number 0, and need no other. */
    refuse(rules, EAFNOSUPPORT, SCMP_SYS(socket), 2,
           (condition[]){{0, SCMP_CMP_EQ, AF_NETLINK, 0}, {2, SCMP_CMP_NE, 0, 0}});
}

/* Refuses calls that act on the whole process group. The command shares that group with its caller,
 * and a pid namespace does not split it. */
static void refuse_reaching_the_group(filter *rules)
{
    refuse(rules, EPERM, SCMP_SYS(setpriority), 2,
           (condition[]){int_equals(0, PRIO_PGRP), int_equals(1, 0)});
    refuse(rules, EPERM, SCMP_SYS(ioprio_set), 2,
           (condition[]){int_equals(0, 2), int_equals(1, 0)});
    if (box_landlock_version() < 6)
        refuse_if(rules, EPERM, SCMP_SYS(kill), int_equals(0, 0));
}

/* A set-user-id file that root leaves in a territory would make any local user root. */
static void refuse_special_modes(filter *rules, uint64_t bit)
{
    static const struct {
        int call;
        unsigned mode_argument;
    } calls[] = {
        {SCMP_SYS(chmod), 1}, {SCMP_SYS(fchmod), 1}, {SCMP_SYS(fchmodat), 2}, {CALL_FCHMODAT2, 2},
        {SCMP_SYS(creat), 1}, {SCMP_SYS(mknod), 1},  {SCMP_SYS(mknodat), 2},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        refuse_if(rules, EPERM, calls[i].call, has_bits(calls[i].mode_argument, bit));
    const uint64_t creating[] = {O_CREAT, O_TMPFILE};
    for (size_t i = 0; i < COUNT_OF(creating); i++) {
        refuse(rules, EPERM, SCMP_SYS(open), 2,
               (condition[]){has_bits(1, creating[i]), has_bits(2, bit)});
        refuse(rules, EPERM, SCMP_SYS(openat), 2,
               (condition[]){has_bits(2, creating[i]), has_bits(3, bit)});
    }
}

static void add_rules(filter *rules, const box *self)
{
    for (size_t i = 0; i < COUNT_OF(forbidden_calls); i++)
        refuse(rules, EPERM, forbidden_calls[i], 0, NULL);
    /* These two would type commands into the caller's shell. */
    refuse_if(rules, EPERM, SCMP_SYS(ioctl), int_equals(1, TIOCSTI));
    refuse_if(rules, EPERM, SCMP_SYS(ioctl), int_equals(1, TIOCLINUX));
    refuse_namespaces(rules);
    refuse_sockets(rules, self->is_full || self->reach->agent->has_host_network);
    refuse_reaching_the_group(rules);
    /* In mode landlock the agent could take init's descriptors away with prlimit, and init could
     * then not find the processes that it has to end. */
    if (!self->is_full)
        refuse(rules, EPERM, SCMP_SYS(prlimit64), 2,
               (condition[]){{0, SCMP_CMP_NE, 0, 0}, {2, SCMP_CMP_NE, 0, 0}});
    /* kill(-1) would also end the process that starts the commands of a lasting box. */
    if (self->job->lasts)
        refuse_if(rules, EPERM, SCMP_SYS(kill), int_equals(0, UINT32_MAX));
    if (self->is_root) {
        refuse_special_modes(rules, S_ISUID);
        refuse_special_modes(rules, S_ISGID);
        refuse(rules, ENOSYS, SCMP_SYS(openat2), 0, NULL);
    }
}

static void add_watch_rules(filter *rules, const box *self)
{
    static const uint64_t writing[] = {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC};
    for (const watched_path *row = watched_paths; row < watched_paths + watched_path_count; row++) {
        if (row->open_flags == NO_ARGUMENT || self->job->watch == WATCH_READS_TOO) {
            add_rule(rules, SCMP_ACT_NOTIFY, row->call, 0, NULL);
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(writing); i++)
            add_rule(rules, SCMP_ACT_NOTIFY, row->call, 1,
                     (condition[]){has_bits((unsigned)row->open_flags, writing[i])});
    }
}

static bool write_one(const box *self, void (*fill)(filter *, const box *), int descriptor,
                      fault *error)
{
    filter rules = {.context = seccomp_init(SCMP_ACT_ALLOW)};
    if (!rules.context)
        return fault_set(error, "cannot confine: seccomp is not available");
    rules.failure = seccomp_attr_set(rules.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    fill(&rules, self);
    if (!rules.failure)
        rules.failure = seccomp_export_bpf(rules.context, descriptor);
    seccomp_release(rules.context);
    return !rules.failure || fault_set(error, "cannot confine: cannot build the seccomp filter: %s",
                                       errno_text(-rules.failure));
}

/* The watch is a filter of its own, so that the refusals hold even where no call can be watched. */
bool filter_write(const box *self, int descriptor, fault *error)
{
    return write_one(self, add_rules, descriptor, error) &&
           (self->job->watch == WATCH_NOTHING ||
            write_one(self, add_watch_rules, descriptor, error));
}

typedef struct {
    struct sock_filter code[BPF_MAXINSNS];
    struct sock_fprog program;
} received_filter;

/* Reads one filter, which is one packet. If the supervisor failed there is none, and the kernel
 * then refuses the empty filter. */
static void receive(const box *self, received_filter *into)
{
    ssize_t length = read(self->notices, into->code, sizeof into->code);
    size_t count = length > 0 ? (size_t)length / sizeof into->code[0] : 0;
    into->program = (struct sock_fprog){(unsigned short)count, into->code};
}

static int install(const received_filter *received, unsigned flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &received->program);
}

bool filter_install(const box *self, fault *error)
{
    received_filter walls;
    receive(self, &walls);
    return install(&walls, 0) == 0 ||
           fault_from_errno(error, "cannot confine: cannot apply seccomp");
}

bool filter_install_watch(const box *self, fault *error)
{
    /* Once the supervisor has a call, a signal must not make it fail with EINTR. */
    enum { WAIT_KILLABLE = 1 << 5 };
    if (self->job->watch == WATCH_NOTHING)
        return true;
    received_filter watch;
    receive(self, &watch);
    SCOPED_DESCRIPTOR calls = install(&watch, SECCOMP_FILTER_FLAG_NEW_LISTENER | WAIT_KILLABLE);
    /* A process can have one listener, and some containers hold it. */
    return (calls < 0 && errno == EBUSY) ||
           (calls >= 0 && notice_send(self->notices, &(notice){.kind = NOTICE_WATCH}, calls)) ||
           fault_from_errno(error, "cannot watch for denials; --no-watch runs without that");
}
