#include "box/kernel/supervisor.h"

#include "base/system/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { OUR_END, THEIR_END };

static bool open_channel(int *ours, int *theirs, bool is_pipe)
{
    int ends[2] = {-1, -1};
    bool ok = (is_pipe ? pipe2(ends, O_CLOEXEC)
                       : socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) == 0;
    *ours = ends[OUR_END];
    *theirs = ends[THEIR_END];
    return ok;
}

static bool open_channels(supervisor *self, const sigset_t *relayed, fault *error)
{
    box *inside = &self->inside;
    self->signals = signalfd(-1, relayed, SFD_CLOEXEC | SFD_NONBLOCK);
    return (self->signals >= 0 && open_channel(&self->orders, &inside->orders, false) &&
            open_channel(&self->notices, &inside->notices, false) &&
            (!inside->job->transcript || open_channel(&self->printed, &inside->printed, true))) ||
           fault_from_errno(error, "cannot confine");
}

/* Like fork(), but the child is in new namespaces. That of the network is left to the command; see
 * own_network_make(). */
static pid_t fork_into_namespaces(void)
{
    unsigned long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS;
    return (pid_t)syscall(SYS_clone, flags | SIGCHLD, NULL, NULL, NULL, NULL);
}

static void close_their_ends(box *inside)
{
    descriptor_discard(&inside->orders);
    descriptor_discard(&inside->notices);
    descriptor_discard(&inside->printed);
}

static bool start_init(supervisor *self, fault *error)
{
    box *inside = &self->inside;
    self->init = inside->is_full ? fork_into_namespaces() : fork();
    if (self->init < 0)
        return inside->is_full ? machine_refused(error, "make the namespaces")
                               : fault_from_errno(error, "cannot start");
    if (self->init == 0) {
        close(self->orders);
        close(self->notices);
        init_main(inside);
    }
    bool ok = filter_write(inside, self->notices, error);
    close_their_ends(inside);
    return ok;
}

static sigset_t relayed_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
    sigset_t relayed;
    sigemptyset(&relayed);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&relayed, numbers[i]);
    return relayed;
}

static box describe_box(const box_job *job)
{
    return (box){
        .job = job,
        .reach = job->reach,
        .is_full = job->reach->zones->mode == MODE_FULL,
        .is_root = getuid() == 0 || geteuid() == 0,
        .user = geteuid(),
        .group = getegid(),
        .whole = NO_CONTROL_GROUP,
        .orders = -1,
        .notices = -1,
        .printed = -1,
    };
}

bool supervisor_start(supervisor *self, const box_job *job)
{
    *self = (supervisor){
        .inside = describe_box(job),
        .orders = -1,
        .notices = -1,
        .printed = -1,
        .signals = -1,
        .outbox = -1,
        .mounts = -1,
        .watch = {&self->inside, .calls = -1, .root = -1, .log = &self->events},
        .server = PROXY_UNSTARTED,
        .events.listener = job->listener,
        .foreground = tcgetpgrp(STDIN_FILENO),
        .result = {.kind = NOTICE_FAILURE, .status = STATUS_NOT_CONFINED},
    };
    fault *error = &self->result.cause;
    sigset_t relayed = relayed_signals();
    sigprocmask(SIG_BLOCK, &relayed, &self->inside.callers_mask);
    return box_prepare(&self->inside, error) && open_channels(self, &relayed, error) &&
           start_init(self, error);
}

/* Returns the next signal that has come, or 0. A signal from the keyboard needs no passing on,
 * since the command is in the terminal's foreground group too and has had it. */
static int take_signal(supervisor *self, bool *is_from_keyboard)
{
    struct signalfd_siginfo received;
    if (self->signals < 0 || read(self->signals, &received, sizeof received) != sizeof received)
        return 0;
    uint32_t number = received.ssi_signo;
    self->was_interrupted |= number != SIGWINCH && number != SIGUSR1 && number != SIGUSR2;
    *is_from_keyboard = received.ssi_code == SI_KERNEL && number != SIGHUP;
    return (int)number;
}

/* Passes a signal on to the command, except in a lasting box, which has no single command. */
static void relay_signal(supervisor *self)
{
    bool is_from_keyboard;
    int number = take_signal(self, &is_from_keyboard);
    if (number && !is_from_keyboard && !self->inside.job->lasts)
        order_send(self->orders, &(order){ORDER_SIGNAL, .signal = number});
}

/* Gives the listener to the first door that has none. Init sends them in that order. */
static void take_door(const door_list *doors, int listener)
{
    size_t next = 0;
    while (doors->each[next].listener >= 0)
        next++;
    doors->each[next].listener = listener;
}

/* Starts the proxy, and tells init that the command may start. The supervisor closes its own copies
 * of the listeners, so that a port is free as soon as the proxy is dead. */
static bool start_proxy(supervisor *self, int handed)
{
    SCOPED_DESCRIPTOR network = handed;
    const door_list *doors = &self->inside.doors;
    bool ok = proxy_start(&self->server, self->inside.reach, doors, network, &self->result.cause);
    for (size_t i = 0; i < doors->count; i++)
        descriptor_discard(&doors->each[i].listener);
    if (ok)
        order_send(self->orders, &(order){.kind = ORDER_GO});
    return ok;
}

/* Acts on one notice. Returns false, with `result` set, if the box has ended. */
static bool take_notice(supervisor *self)
{
    notice received;
    int handed;
    if (!notice_receive(self->notices, &received, &handed))
        return fault_set(&self->result.cause, "the box's init was killed");
    if (received.kind > NOTICE_READY && handed < 0)
        return fault_set(&self->result.cause, "cannot confine: too many files are open");
    switch (received.kind) {
    case NOTICE_FAILURE:
    case NOTICE_END:
        self->result = received;
        return false;
    case NOTICE_READY:
        self->is_ready = true;
        break;
    case NOTICE_ROOT:
        self->watch.root = handed;
        break;
    case NOTICE_WATCH:
        watch_start(&self->watch, handed);
        break;
    case NOTICE_OUTBOX:
        self->outbox = handed;
        break;
    case NOTICE_DOOR:
        take_door(&self->inside.doors, handed);
        break;
    case NOTICE_NETWORK:
        return start_proxy(self, handed);
    case NOTICE_MOUNTS:
        self->mounts = handed;
        break;
    }
    return true;
}

/* Reads more of the transcript. Only its end is kept, since that is where a test runner says what
 * failed. */
static void take_printed(supervisor *self)
{
    enum { KEPT = 1 << 16 };
    buffer *transcript = self->inside.job->transcript;
    if (file_read_some(self->printed, transcript, KEPT) <= 0)
        descriptor_discard(&self->printed);
    if (transcript->length > (size_t)2 * KEPT)
        buffer_drop_start(transcript, transcript->length - KEPT);
}

enum { NOTICES, SIGNALS, CALLS, REPORTS, PRINTED, LIFELINE };
_Static_assert(LIFELINE + 1 == SUPERVISOR_WATCHES, "each has a place");

void supervisor_watch(const supervisor *self, struct pollfd *watched)
{
    int lifeline = self->inside.job->lifeline;
    const int descriptors[] = {
        [NOTICES] = self->notices,   [SIGNALS] = self->signals,
        [CALLS] = self->watch.calls, [REPORTS] = self->server.reports,
        [PRINTED] = self->printed,   [LIFELINE] = lifeline ? lifeline : -1,
    };
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        watched[i] = (struct pollfd){descriptors[i], POLLIN, 0};
}

bool supervisor_step(supervisor *self, const struct pollfd *watched)
{
    if (watched[LIFELINE].revents) {
        self->was_interrupted = true;
        self->result.status = 128 + SIGKILL;
        return fault_set(&self->result.cause, "the run was cancelled");
    }
    if (watched[CALLS].revents & POLLIN)
        watch_take_call(&self->watch);
    else if (watched[CALLS].revents)
        descriptor_discard(&self->watch.calls);
    if (watched[PRINTED].revents)
        take_printed(self);
    if (watched[SIGNALS].revents)
        relay_signal(self);
    if (watched[REPORTS].revents && !proxy_take_reports(&self->server, &self->events))
        return fault_set(&self->result.cause, "the proxy was killed");
    return !watched[NOTICES].revents || take_notice(self);
}

bool supervisor_attend(supervisor *self)
{
    struct pollfd watched[SUPERVISOR_WATCHES];
    supervisor_watch(self, watched);
    if (poll(watched, COUNT_OF(watched), -1) < 0)
        return errno == EINTR || fault_from_errno(&self->result.cause, "cannot supervise the box");
    return supervisor_step(self, watched);
}

/* Closing the orders makes init end the box. Once init is reaped, every process of the box is
 * dead. */
static void kill_box(supervisor *self)
{
    descriptor_discard(&self->orders);
    if (self->init > 0 && self->inside.is_full)
        kill(self->init, SIGKILL);
    while (self->init > 0 && waitpid(self->init, NULL, 0) < 0 && errno == EINTR)
        ;
    proxy_stop(&self->server, &self->events);
}

/* Takes the transcript and the outbox that the dead box left. No writer of the transcript's pipe is
 * alive, so reading it cannot block. */
static void collect(supervisor *self)
{
    const box_job *job = self->inside.job;
    close_their_ends(&self->inside);
    while (self->printed >= 0)
        take_printed(self);
    if (self->outbox >= 0)
        job->outbox.read(job->outbox.context, self->outbox);
    /* A signal that came with the command's end was the command's, and must not end us later. */
    for (bool ignored; take_signal(self, &ignored);)
        ;
}

/* Makes the caller's group the terminal's foreground again. A shell in the box takes the terminal,
 * and cannot hand it back to a group that it cannot see. */
static void take_terminal_back(pid_t group_before)
{
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGTTOU);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    if (group_before == getpgrp() && tcgetpgrp(STDIN_FILENO) != group_before)
        tcsetpgrp(STDIN_FILENO, group_before);
}

box_ending supervisor_end(supervisor *self)
{
    kill_box(self);
    collect(self);
    box_ending ending = {
        .status = self->result.status,
        .unlisted_events = self->events.unlisted,
        .memory_kills = control_group_take_kills(&self->inside.whole),
        .was_interrupted = self->was_interrupted,
    };
    int *all[] = {&self->notices, &self->signals,     &self->outbox,
                  &self->mounts,  &self->watch.calls, &self->watch.root};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        descriptor_discard(all[i]);
    events_free(&self->events);
    take_terminal_back(self->foreground);
    box_clear_up(&self->inside);
    sigprocmask(SIG_SETMASK, &self->inside.callers_mask, NULL);
    return ending;
}

bool box_run(const box_job *job, box_ending *ending, fault *error)
{
    supervisor self;
    if (supervisor_start(&self, job))
        while (supervisor_attend(&self))
            ;
    *ending = supervisor_end(&self);
    *error = self.result.cause;
    return self.result.kind == NOTICE_END;
}
