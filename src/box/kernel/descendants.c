/* Waiting for the processes of a box, and ending them. */
#include "box/kernel/inside.h"

#include "box/zones/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#define CHILDREN_LIST "/proc/thread-self/children"

enum { MOST_GENERATIONS = 32 };

int timer_start(size_t seconds)
{
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    struct itimerspec limit = {.it_value.tv_sec = (time_t)seconds};
    return timerfd_settime(timer, 0, &limit, NULL) == 0 ? timer : -1;
}

int children_watch(void)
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

bool descendants_adopt(fault *error)
{
    return (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && access(CHILDREN_LIST, R_OK) == 0) ||
           fault_from_errno(error, "cannot confine: " CHILDREN_LIST
                                   " is needed to end the agent's processes");
}

/* The ids of one process's children, as /proc spells them. It starts zeroed. */
typedef struct {
    char text[4096];
    size_t length;
} child_list;

/* Adds as much of the file at `path` as there is room for. */
static bool add_children(child_list *children, const char *path)
{
    SCOPED_DESCRIPTOR file = open(path, O_RDONLY | O_CLOEXEC);
    size_t room = sizeof children->text - 1 - children->length;
    ssize_t count = file < 0 ? -1 : read(file, children->text + children->length, room);
    children->length += count > 0 ? (size_t)count : 0;
    return count >= 0;
}

/* Visits one thread's folder in /proc, and does not go into it. */
static bool add_children_of_thread(void *children, const char *thread, found_kind kind)
{
    if (kind == FOUND_FOLDER)
        add_children(children, path_join(thread, "children").text);
    return false;
}

/* Linux lists a child only under the thread that started it, and Go and Java use any thread. */
static void add_children_of_process(child_list *children, long process)
{
    char threads[32];
    snprintf(threads, sizeof threads, "/proc/%ld/task", process);
    walk_folder(threads, add_children_of_thread, children);
}

/* Signals the listed processes, and their descendants down to that many generations. A parent is
 * signalled before its children. Otherwise a shell could see its child end, and finish its script
 * before it had heard the signal. Its list of children is read first, since that goes when the
 * parent does. */
static void signal_listed(child_list *children, int number, int generations)
{
    char *end = children->text;
    /* A number that no space follows was cut short, and could name a stranger. */
    for (long child = strtol(end, &end, 10); child > 0 && *end == ' ';
         child = strtol(end, &end, 10)) {
        child_list next = {0};
        if (generations > 1)
            add_children_of_process(&next, child);
        kill((pid_t)child, number);
        signal_listed(&next, number, generations - 1);
    }
}

static bool signal_children(int number, int generations)
{
    child_list children = {0};
    if (!add_children(&children, CHILDREN_LIST))
        return false;
    signal_listed(&children, number, generations);
    return true;
}

/* Each round kills init's children. That orphans the next generation, which init then adopts. */
void descendants_kill(void)
{
    while (signal_children(SIGKILL, 1) && (waitpid(-1, NULL, __WALL) > 0 || errno == EINTR))
        ;
}

static bool has_children_left(void)
{
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG | __WALL)) > 0)
        ;
    return ended == 0;
}

/* SIGCONT follows SIGTERM, since a stopped process hears of that only once it goes on. */
void descendants_ask_to_end(const box *self, int children)
{
    const int numbers[] = {SIGTERM, SIGCONT};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (self->is_full)
            kill(-1, numbers[i]);
        else
            signal_children(numbers[i], MOST_GENERATIONS);
    SCOPED_DESCRIPTOR grace = timer_start(GRACE_SECONDS);
    struct pollfd watched[] = {{children, POLLIN, 0}, {grace, POLLIN, 0}, {self->orders, 0, 0}};
    struct signalfd_siginfo ignored;
    while (grace >= 0 && has_children_left() && poll(watched, COUNT_OF(watched), -1) > 0 &&
           !watched[1].revents && !watched[2].revents &&
           read(children, &ignored, sizeof ignored) > 0)
        ;
}
