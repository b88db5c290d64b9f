/* The first process in the box. It never executes another program, and no agent can look into it.
 */
#include "box/kernel/inside.h"

#include "box/proxy/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#define CHILDREN_LIST "/proc/thread-self/children"

void box_fail(const box *self, int status, const fault *cause)
{
    notice_send(self->notices, &(notice){NOTICE_FAILURE, status, *cause}, -1);
    _exit(status);
}

static bool hand_over_proxy(const box *self, fault *error)
{
    if (!self->reach->agent->hosts.count)
        return true;
    SCOPED_DESCRIPTOR listener = proxy_listen();
    return (listener >= 0 &&
            notice_send(self->notices, &(notice){.kind = NOTICE_PROXY}, listener)) ||
           fault_from_errno(error, "cannot confine: cannot listen for the proxy");
}

static bool set_up(const box *self, fault *error)
{
    if (self->is_full) {
        /* The pipe of orders covers a supervisor that died before this call. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (!namespaces_set_up(self, error) || !hand_over_proxy(self, error) ||
            !standard_input_seal(error) || !root_build_and_enter(self, error))
            return false;
    } else if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || access(CHILDREN_LIST, R_OK) != 0) {
        return fault_from_errno(error, "cannot confine: " CHILDREN_LIST
                                       " is needed to end the agent's processes");
    }
    /* This process still holds the caller's environment and descriptors. */
    return prctl(PR_SET_DUMPABLE, 0) == 0 || fault_from_errno(error, "cannot confine");
}

/* With no pid namespace to do it. Each round orphans the next generation, which becomes ours. */
static void kill_descendants(void)
{
    do {
        SCOPED_DESCRIPTOR list = open(CHILDREN_LIST, O_RDONLY | O_CLOEXEC);
        char text[4096] = "";
        if (list < 0 || read(list, text, sizeof text - 1) < 0)
            return;
        char *end = text;
        /* A number that no space follows was cut short, and could name a stranger. */
        for (long child = strtol(end, &end, 10); child > 0 && *end == ' ';
             child = strtol(end, &end, 10))
            kill((pid_t)child, SIGKILL);
    } while (waitpid(-1, NULL, __WALL) > 0 || errno == EINTR);
}

/* Returns true once the command has ended. */
static bool reap(int signals, pid_t command, int *status)
{
    struct signalfd_siginfo ignored;
    if (read(signals, &ignored, sizeof ignored) < 0)
        return false;
    int how;
    for (pid_t child; (child = waitpid(-1, &how, WNOHANG | __WALL)) > 0;) {
        if (child == command) {
            *status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
            return true;
        }
    }
    return false;
}

static notice reach_time_limit(const box *self)
{
    notice result = {.kind = NOTICE_FAILURE, .status = STATUS_TIME_LIMIT};
    fault_set(&result.cause, "the time limit of %zu seconds was reached",
              self->reach->agent->limits.seconds);
    return result;
}

static notice await_command(const box *self, int signals, int timer, pid_t command)
{
    notice result = {.kind = NOTICE_END};
    struct pollfd watched[] = {{signals, POLLIN, 0}, {timer, POLLIN, 0}, {self->orders, POLLIN, 0}};
    while (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR) {
        unsigned char number;
        if (watched[0].revents && reap(signals, command, &result.status))
            return result;
        if (watched[1].revents)
            return reach_time_limit(self);
        if (!watched[2].revents)
            continue;
        if (read(self->orders, &number, 1) != 1)
            break;
        kill(command, number);
    }
    result = (notice){.kind = NOTICE_FAILURE, .status = STATUS_NOT_CONFINED};
    fault_set(&result.cause, "the box's init was cut off");
    return result;
}

/* An agent can make the terminal stop its whole group, the supervisor included. Init must go on,
 * which is why the time limit is kept here. */
static int watch_children(void)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGCHLD, SIG_DFL);
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    return signalfd(-1, &children, SFD_CLOEXEC);
}

/* With no limit, it never fires. */
static int start_timer(size_t seconds)
{
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    struct itimerspec limit = {.it_value.tv_sec = (time_t)seconds};
    return timerfd_settime(timer, 0, &limit, NULL) == 0 ? timer : -1;
}

void init_main(box *self)
{
    fault error;
    if (!set_up(self, &error))
        box_fail(self, STATUS_NOT_CONFINED, &error);
    int signals = watch_children();
    int timer = start_timer(self->reach->agent->limits.seconds);
    pid_t command = signals >= 0 && timer >= 0 ? fork() : -1;
    if (command == 0)
        command_main(self);
    if (command < 0) {
        fault_from_errno(&error, "cannot start the command");
        box_fail(self, STATUS_NOT_CONFINED, &error);
    }
    notice result = await_command(self, signals, timer, command);
    bool is_heard = notice_send(self->notices, &result, -1);
    if (!self->is_full) {
        kill_descendants();
        /* A supervisor that lives reads the outbox first, and then removes the scratch space. */
        if (!is_heard || !self->folders.outbox)
            scratch_remove(self);
    }
    _exit(0);
}
