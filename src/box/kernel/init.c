/* The first process in the box. It never executes another program, and no agent can look into it.
 */
#include "box/kernel/inside.h"

#include "base/system/descriptors.h"
#include "box/proxy/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

void box_fail(const box *self, int status, const fault *cause)
{
    notice_send(self->notices, &(notice){NOTICE_FAILURE, status, *cause}, -1);
    _exit(status);
}

/* This process began as a copy of the supervisor, whose variables hold the keys. */
static void erase_key(void *context, const char *variable, const char *key)
{
    (void)context, (void)variable;
    explicit_bzero((char *)key, strlen(key));
}

static bool hand_over(const box *self, notice_kind kind, int opened, fault *error)
{
    SCOPED_DESCRIPTOR descriptor = opened;
    return (descriptor >= 0 && notice_send(self->notices, &(notice){.kind = kind}, descriptor)) ||
           fault_from_errno(error, "cannot confine: cannot hand a descriptor to the supervisor");
}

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

static bool build_walls(const box *self, fault *error)
{
    /* The socket of orders covers a supervisor that died before this call. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return namespaces_set_up(self, error) && hand_over_doors(self, error) &&
           standard_input_seal(error) && root_build_and_enter(self, error) &&
           (!self->job->lasts ||
            hand_over(self, NOTICE_MOUNTS, open("/proc/self/mounts", O_RDONLY | O_CLOEXEC), error));
}

static bool set_up(const box *self, fault *error)
{
    order go;
    secrets_for_each_key(self->reach->zones, self->reach->agent, erase_key, NULL);
    if (self->is_full ? !build_walls(self, error)
                      : !descendants_adopt(error) || !hand_over_doors(self, error))
        return false;
    if (self->doors.count && !order_receive(self->orders, &go))
        return fault_set(error, "the proxy did not start");
    /* This process still holds the caller's other variables, and descriptors. */
    return prctl(PR_SET_DUMPABLE, 0) == 0 || fault_from_errno(error, "cannot confine");
}

typedef struct {
    const box *self;
    int children, timer;
    pid_t command; /* in a lasting box, the usher */
    notice result;
} vigil;

/* These return true once the box is over, with the result set. */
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
    watch->result = (notice){.kind = NOTICE_FAILURE, .status = STATUS_NOT_CONFINED};
    fault_set(&watch->result.cause, "the box's init was cut off");
    while (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR)
        if ((watched[0].revents && reap(watch)) ||
            (watched[1].revents &&
             end_gently(watch, notice_of_time_limit(self->reach->agent->limits.seconds))) ||
            (watched[2].revents && obey(watch)))
            return;
}

/* An agent can make the terminal stop its whole group, the supervisor included. Init goes on, which
 * is why the time limit is kept here. In a lasting box, each command has its own. */
void init_main(box *self)
{
    fault error;
    if (!set_up(self, &error))
        box_fail(self, STATUS_NOT_CONFINED, &error);
    vigil watch = {self, .children = children_watch()};
    watch.timer = timer_start(self->job->lasts ? 0 : self->reach->agent->limits.seconds);
    watch.command = watch.children >= 0 && watch.timer >= 0 ? fork() : -1;
    if (watch.command == 0)
        command_main(self);
    if (watch.command < 0) {
        fault_from_errno(&error, "cannot start the command");
        box_fail(self, STATUS_NOT_CONFINED, &error);
    }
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
