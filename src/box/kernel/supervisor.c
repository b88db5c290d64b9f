#include "box/kernel/inside.h"

#include "box/kernel/watch.h"
#include "box/proxy/proxy.h"
#include "box/zones/git_identity.h"
#include "box/zones/places.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { READ_END, WRITE_END };
enum { OUR_END, THEIR_END };

typedef struct {
    int orders[2], notices[2], printed[2];
    int signals, outbox;
    pid_t init;
    watcher watch;
    proxy server;
    event_log events;
    bool was_interrupted;
} channels;

static void close_end(int *descriptor)
{
    close_descriptor(descriptor);
    *descriptor = -1;
}

/* A descriptor of a folder is a way to everything beneath it, past every mount. */
static bool check_standard_descriptors(fault *error)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode))
            return fault_set(error, "cannot confine: standard descriptor %d is a folder",
                             descriptor);
    }
    return true;
}

/* NULL if there is no text. */
static const char *make_up_text(box *self, const char *name, span text)
{
    buffer contents = {0};
    buffer_add(&contents, text);
    const char *path = text.length ? made_up_add(&self->made_up, name, &contents) : NULL;
    buffer_free(&contents);
    return path;
}

static bool prepare(box *self, fault *error)
{
    /* If /tmp itself is granted, it is the host's and no longer private. */
    self->folders = (box_folders){
        .home = BOX_HOME,
        .temporary = plan_shows(self->reach, "/tmp") ? "/dev/shm" : "/tmp",
        .start = self->job->folder,
        .outbox = self->job->outbox.read ? BOX_OUTBOX : NULL,
    };
    self->made_up = (made_up_files){&self->pool, .folder = BOX_FOLDER};
    if (!check_standard_descriptors(error) || !landlock_check_version(self, error) ||
        (!self->is_full && !scratch_make(self, error)))
        return false;
    self->folders.git_settings = git_make_up_settings(self->reach, &self->made_up);
    self->folders.feedback = make_up_text(self, "feedback", self->job->feedback);
    self->folders.brief = make_up_text(self, "brief", self->job->brief);
    if (!surroundings_environment(self->reach, self->folders, self->job->attempt, &self->pool,
                                  &self->environment) ||
        self->made_up.failed)
        return fault_out_of_memory(error);
    return self->is_full || scratch_fill(self, error);
}

static bool open_channels(const box *self, channels *open, const sigset_t *relayed, fault *error)
{
    return (pipe2(open->orders, O_CLOEXEC) == 0 &&
            (!self->job->transcript || pipe2(open->printed, O_CLOEXEC) == 0) &&
            socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, open->notices) == 0 &&
            (open->signals = signalfd(-1, relayed, SFD_CLOEXEC | SFD_NONBLOCK)) >= 0) ||
           fault_from_errno(error, "cannot confine");
}

static pid_t fork_into_namespaces(const box *self)
{
    unsigned long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS;
    if (!self->reach->agent->has_host_network)
        flags |= CLONE_NEWNET;
    return (pid_t)syscall(SYS_clone, flags | SIGCHLD, NULL, NULL, NULL, NULL);
}

static bool start_init(box *self, channels *open, fault *error)
{
    open->init = self->is_full ? fork_into_namespaces(self) : fork();
    if (open->init < 0)
        return self->is_full ? machine_refused(error, "make the namespaces")
                             : fault_from_errno(error, "cannot start");
    if (open->init == 0) {
        close(open->orders[WRITE_END]);
        close(open->notices[OUR_END]);
        self->orders = open->orders[READ_END];
        self->notices = open->notices[THEIR_END];
        self->printed = open->printed[WRITE_END];
        init_main(self);
    }
    close_end(&open->printed[WRITE_END]);
    bool ok = filter_write(self, open->notices[OUR_END], error);
    close_end(&open->notices[THEIR_END]);
    return ok;
}

/* Returns the next signal that has come, or 0. The command is in the terminal's foreground group
 * too, so it has had those of the keyboard. */
static unsigned char take_signal(channels *open, bool *is_from_keyboard)
{
    struct signalfd_siginfo received;
    if (open->signals < 0 || read(open->signals, &received, sizeof received) != sizeof received)
        return 0;
    uint32_t number = received.ssi_signo;
    open->was_interrupted |= number != SIGWINCH && number != SIGUSR1 && number != SIGUSR2;
    *is_from_keyboard = received.ssi_code == SI_KERNEL && number != SIGHUP;
    return (unsigned char)number;
}

static void relay_signal(channels *open)
{
    bool is_from_keyboard;
    unsigned char number = take_signal(open, &is_from_keyboard);
    if (number && !is_from_keyboard)
        file_write_all(open->orders[WRITE_END], (span){(const char *)&number, 1});
}

/* Returns false, with `result` set, when the box has ended. */
static bool take_notice(const box *self, channels *open, notice *result)
{
    notice received;
    int handed;
    if (!notice_receive(open->notices[OUR_END], &received, &handed))
        return fault_set(&result->cause, "the box's init was killed");
    if (received.kind == NOTICE_ROOT) {
        open->watch.root = handed;
    } else if (received.kind == NOTICE_OUTBOX) {
        open->outbox = handed;
    } else if (received.kind == NOTICE_WATCH) {
        watch_start(&open->watch, handed);
    } else if (received.kind == NOTICE_PROXY) {
        SCOPED_DESCRIPTOR listener = handed;
        return proxy_start(&open->server, &self->reach->agent->hosts, listener, &result->cause);
    } else {
        *result = received;
        return false;
    }
    return true;
}

/* Only the end is kept, since that is where a test runner says what failed. */
static void take_printed(channels *open, buffer *transcript)
{
    enum { KEPT = 1 << 16 };
    if (file_read_some(open->printed[READ_END], transcript, KEPT) <= 0)
        close_end(&open->printed[READ_END]);
    if (transcript->length > (size_t)2 * KEPT) {
        memmove(transcript->bytes, transcript->bytes + transcript->length - KEPT, KEPT);
        transcript->length = KEPT;
    }
}

static bool attend(const box *self, channels *open, notice *result)
{
    enum { NOTICES, SIGNALS, CALLS, REPORTS, PRINTED, LIFELINE };
    struct pollfd watched[] = {
        [NOTICES] = {open->notices[OUR_END], POLLIN, 0},
        [SIGNALS] = {open->signals, POLLIN, 0},
        [CALLS] = {open->watch.calls, POLLIN, 0},
        [REPORTS] = {open->server.reports, POLLIN, 0},
        [PRINTED] = {open->printed[READ_END], POLLIN, 0},
        [LIFELINE] = {self->job->lifeline ? self->job->lifeline : -1, POLLIN, 0},
    };
    if (poll(watched, COUNT_OF(watched), -1) < 0)
        return errno == EINTR || fault_from_errno(&result->cause, "cannot supervise the box");
    if (watched[LIFELINE].revents) {
        open->was_interrupted = true;
        result->status = 128 + SIGKILL;
        return fault_set(&result->cause, "the run was cancelled");
    }
    if (watched[CALLS].revents & POLLIN)
        watch_take_call(&open->watch);
    else if (watched[CALLS].revents)
        close_end(&open->watch.calls);
    if (watched[PRINTED].revents)
        take_printed(open, self->job->transcript);
    if (watched[SIGNALS].revents)
        relay_signal(open);
    if (watched[REPORTS].revents && !proxy_take_report(&open->server, &open->events))
        return fault_set(&result->cause, "the proxy was killed");
    return !watched[NOTICES].revents || take_notice(self, open, result);
}

/* Takes what the dead box left behind. No writer of the pipe is alive, so it cannot wait. */
static void collect(const box *self, channels *open)
{
    const box_job *job = self->job;
    close_end(&open->printed[WRITE_END]);
    while (open->printed[READ_END] >= 0)
        take_printed(open, job->transcript);
    if (open->outbox >= 0)
        job->outbox.read(job->outbox.context, open->outbox);
    close_end(&open->outbox);
}

/* Init ends the box when its orders end. Once it is reaped, the whole tree is dead. */
static void end_box(const box *self, channels *open)
{
    close_end(&open->orders[WRITE_END]);
    if (open->init > 0 && self->is_full)
        kill(open->init, SIGKILL);
    while (open->init > 0 && waitpid(open->init, NULL, 0) < 0 && errno == EINTR)
        ;
    proxy_stop(&open->server, &open->events);
    collect(self, open);
    /* A signal that came with the command's end was the command's, and must not end us later. */
    for (bool ignored; take_signal(open, &ignored);)
        ;
    int *all[] = {open->orders,   open->notices,      open->notices + 1,
                  &open->signals, &open->watch.calls, &open->watch.root};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        close_end(all[i]);
    events_free(&open->events);
}

static notice supervise(box *self, const sigset_t *relayed, box_ending *ending)
{
    notice result = {.kind = NOTICE_FAILURE, .status = STATUS_NOT_CONFINED};
    channels open = {{-1, -1},
                     {-1, -1},
                     {-1, -1},
                     .signals = -1,
                     .outbox = -1,
                     .server = PROXY_UNSTARTED,
                     .events.listener = self->job->listener};
    open.watch = (watcher){self, .calls = -1, .root = -1, .log = &open.events};
    if (prepare(self, &result.cause) && open_channels(self, &open, relayed, &result.cause) &&
        start_init(self, &open, &result.cause))
        while (attend(self, &open, &result))
            ;
    end_box(self, &open);
    *ending = (box_ending){result.status, open.events.unlisted, open.was_interrupted};
    return result;
}

/* A shell in the box takes the terminal, and cannot hand it back to a group that it cannot see. */
static void take_terminal_back(pid_t group_before)
{
    if (group_before == getpgrp() && tcgetpgrp(STDIN_FILENO) != group_before)
        tcsetpgrp(STDIN_FILENO, group_before);
}

bool box_run(const box_job *job, box_ending *ending, fault *error)
{
    box self = {
        .job = job,
        .reach = job->reach,
        .is_full = job->reach->zones->mode == MODE_FULL,
        .is_root = getuid() == 0 || geteuid() == 0,
        .user = geteuid(),
        .group = getegid(),
    };
    sigset_t relayed;
    sigemptyset(&relayed);
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&relayed, numbers[i]);
    sigset_t blocked = relayed;
    sigprocmask(SIG_BLOCK, &blocked, &self.callers_mask);
    pid_t foreground = tcgetpgrp(STDIN_FILENO);

    notice result = supervise(&self, &relayed, ending);

    sigaddset(&blocked, SIGTTOU);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    take_terminal_back(foreground);
    scratch_remove(&self);
    sigprocmask(SIG_SETMASK, &self.callers_mask, NULL);
    buffer_free(&self.made_up.each);
    arena_free(&self.pool);
    *error = result.cause;
    return result.kind == NOTICE_END;
}
