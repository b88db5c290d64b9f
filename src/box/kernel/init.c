/* Init is the first process in the box. It forks the command, builds the walls around both, and
 * then reaps, obeys the supervisor and keeps the time limit until the box is over. It never
 * executes another program, and no agent can look into it. */
#include "box/kernel/inside.h"

#include "base/system/descriptors.h"
#include "box/proxy/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

void box_fail(const box *self, int status, const fault *cause)
{
    notice_send(self->notices, &(notice){NOTICE_FAILURE, status, *cause}, -1);
    _exit(status);
}

/* Overwrites a secret's key in this process's environment. Init began as a copy of the supervisor,
 * whose variables hold the keys. */
static void erase_key(void *context, const char *variable, const char *key)
{
    (void)context, (void)variable;
    explicit_bzero((char *)key, strlen(key));
}

/* Sends the descriptor `opened` to the supervisor, and closes it. It fails if that is -1. */
static bool hand_over(const box *self, notice_kind kind, int opened, fault *error)
{
    SCOPED_DESCRIPTOR descriptor = opened;
    return (descriptor >= 0 && notice_send(self->notices, &(notice){.kind = kind}, descriptor)) ||
           fault_from_errno(error, "cannot confine: cannot hand a descriptor to the supervisor");
}

/* Opens each door on the box's loopback and sends it to the supervisor. The network's namespace
 * follows, which tells the supervisor to start the proxy. */
static bool hand_over_doors(const box *self, fault *error)
{
    for (door *each = self->doors.each; each && each < self->doors.each + self->doors.count; each++)
        if (each->is_on_host)
            descriptor_discard(&each->listener);
        else if (!proxy_listen(each, error) || !hand_over(self, NOTICE_DOOR, each->listener, error))
            return false;
    return !self->doors.count ||
           hand_over(self, NOTICE_NETWORK, open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC), error);
}

/* The steps whose results the command must inherit. */
static bool prepare_for_fork(const box *self, fault *error)
{
    secrets_for_each_key(self->reach->zones, self->reach->agent, erase_key, NULL);
    /* If the supervisor died before this call, the end of its orders ends the box instead. */
    if (self->is_full)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (self->is_full ? !namespaces_set_up(self, error) || !standard_input_seal(error)
                      : !descendants_adopt(error))
        return false;
    /* Init still holds the caller's other variables and descriptors, so nothing may trace it or
     * read its memory. */
    return prctl(PR_SET_DUMPABLE, 0) == 0 || fault_from_errno(error, "cannot confine");
}

static bool open_network(const box *self, int to_command, fault *error)
{
    return (!box_has_own_network(self) || own_network_join(to_command, error)) &&
           hand_over_doors(self, error);
}

static bool build_root(const box *self, fault *error)
{
    return !self->is_full || (root_build_and_enter(self, error) &&
                              (!self->job->lasts ||
                               hand_over(self, NOTICE_MOUNTS,
                                         open("/proc/self/mounts", O_RDONLY | O_CLOEXEC), error)));
}

/* Init mounts while the command makes the network. With doors the network comes first, and init
 * mounts while the proxy starts. */
static bool build_walls(const box *self, int to_command, fault *error)
{
    order go;
    if (!self->doors.count)
        return build_root(self, error) && open_network(self, to_command, error);
    return open_network(self, to_command, error) && build_root(self, error) &&
           (order_receive(self->orders, &go) || fault_set(error, "the proxy did not start"));
}

static bool hand_over_folders(const box *self, fault *error)
{
    const char *outbox = self->folders.outbox;
    return hand_over(self, NOTICE_ROOT, open_exactly(AT_FDCWD, "/"), error) &&
           (!outbox || hand_over(self, NOTICE_OUTBOX, open_exactly(AT_FDCWD, outbox), error));
}

/* The command goes on only when it has the Landlock rules, so they are sent last of all. */
static bool release_command(const box *self, int to_command, fault *error)
{
    SCOPED_DESCRIPTOR rules = landlock_make_rules(self, error);
    return rules >= 0 && (descriptors_send(to_command, "", 1, &rules, 1) ||
                          fault_from_errno(error, "cannot start the command"));
}

/* What init waits on while the box lives. */
typedef struct {
    const box *self;
    int children, timer; /* from children_watch() and timer_start() */
    pid_t command;       /* in a lasting box, the usher */
    notice result;
} vigil;

/* reap(), end_gently() and obey() each return true once the box is over, with `result` set. */
static bool reap(vigil *watch)
{
    struct signalfd_siginfo ignored;
    if (read(watch->children, &ignored, sizeof ignored) < 0)
        return false;
    int how;
    for (pid_t child; (child = waitpid(-1, &how, WNOHANG | __WALL)) > 0;) {
        if (child == watch->command) {
            watch->result = notice_of_end(how);
            return true;
        }
    }
    return false;
}

static bool end_gently(vigil *watch, notice result)
{
    if (watch->self->job->lasts)
        kill(watch->command, SIGKILL);
    descendants_ask_to_end(watch->self, watch->children);
    watch->result = result;
    return true;
}

static bool obey(vigil *watch)
{
    order given;
    notice answer = {.kind = NOTICE_READY};
    if (!order_receive(watch->self->orders, &given))
        return true;
    if (given.kind == ORDER_STOP)
        return end_gently(watch, (notice){.kind = NOTICE_END});
    if (given.kind == ORDER_SIGNAL)
        kill(watch->command, given.signal);
    if (given.kind != ORDER_LOCK)
        return false;
    if (!root_add_lock(&(plan_entry){given.lock, given.path.text, .why = ""}, &answer.cause))
        answer.kind = NOTICE_FAILURE;
    return !notice_send(watch->self->orders, &answer, -1);
}

static void await_end(vigil *watch)
{
    const box *self = watch->self;
    struct pollfd watched[] = {
        {watch->children, POLLIN, 0}, {watch->timer, POLLIN, 0}, {self->orders, POLLIN, 0}};
    fault_set(&watch->result.cause, "the box's init was cut off");
    while (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR)
        if ((watched[0].revents && reap(watch)) ||
            (watched[1].revents &&
             end_gently(watch, notice_of_time_limit(self->reach->agent->limits.seconds))) ||
            (watched[2].revents && obey(watch)))
            return;
}

/* Init keeps the time limit, because an agent can make the terminal stop the supervisor, but not
 * init. In a lasting box, each command's minder keeps its own. */
static bool start_timer(vigil *watch, fault *error)
{
    const box *self = watch->self;
    watch->timer = timer_start(self->job->lasts ? 0 : self->reach->agent->limits.seconds);
    return watch->timer >= 0 || fault_from_errno(error, "cannot start the command");
}

static bool start_command(box *self, vigil *watch, fault *error)
{
    int ends[2];
    watch->children = children_watch();
    if (watch->children < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fault_from_errno(error, "cannot start the command");
    SCOPED_DESCRIPTOR to_command = ends[0];
    watch->command = fork();
    if (watch->command < 0)
        return fault_from_errno(error, "cannot start the command");
    if (watch->command == 0) {
        close(to_command);
        command_main(self, ends[1]);
    }
    close(ends[1]);
    return build_walls(self, to_command, error) && hand_over_folders(self, error) &&
           start_timer(watch, error) && release_command(self, to_command, error);
}

void init_main(box *self)
{
    vigil watch = {self, .result = {NOTICE_FAILURE, .status = STATUS_NOT_CONFINED}};
    fault *error = &watch.result.cause;
    if (!prepare_for_fork(self, error))
        box_fail(self, STATUS_NOT_CONFINED, error);
    if (start_command(self, &watch, error))
        await_end(&watch);
    bool is_heard = notice_send(self->notices, &watch.result, -1);
    if (!self->is_full) {
        descendants_kill();
        /* A supervisor that lives reads the outbox first, and then removes the scratch space. */
        if (!is_heard || !self->folders.outbox)
            scratch_remove(self);
    }
    _exit(0);
}
