#include "box/kernel/lasting.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/system/clock.h"
#include "base/system/descriptors.h"
#include "box/kernel/relock.h"
#include "box/kernel/usher.h"
#include "box/zones/words.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

/* How long a process of vetbox's in the box may take to answer. The agent can stop the usher and
 * the minders, and must not be able to hold the supervisor up with that. */
enum { PATIENCE_SECONDS = 5 };

/* How often the supervisor checks deadlines and files that are gone, of which no descriptor
 * tells. */
enum { TICK_MILLISECONDS = 100 };

/* One of the box's places for a command. */
typedef struct {
    lasting_command public; /* first, so that a pointer to it is one to the place */
    bool is_taken;
    int line;         /* see usher.h; -1 once the command has ended */
    int64_t deadline; /* by which its minder must have reported; 0 for none */
} command_place;

struct lasting_box {
    box_job job;
    supervisor outside;
    bool is_alive;
    bool awaits_file; /* a file that was locked is gone, and may come back */
    int64_t last_tick;
    command_place places[LIMIT_LASTING_COMMANDS];
    int left[LIMIT_LEFT_STREAMS]; /* streams of commands that are over, the oldest first */
    size_t left_count;
};

lasting_box *lasting_open(const box_job *job, fault *error)
{
    lasting_box *self = memory_alloc(sizeof *self);
    if (!self) {
        fault_out_of_memory(error);
        return NULL;
    }
    memset(self, 0, sizeof *self);
    self->job = *job;
    self->job.lasts = true;
    self->job.lifeline = 0;
    supervisor *outside = &self->outside;
    self->is_alive = supervisor_start(outside, &self->job);
    while (self->is_alive && !outside->is_ready)
        self->is_alive = supervisor_attend(outside);
    if (self->is_alive) {
        setsockopt(outside->notices, SOL_SOCKET, SO_SNDTIMEO,
                   &(struct timeval){.tv_sec = PATIENCE_SECONDS}, sizeof(struct timeval));
        return self;
    }
    supervisor_end(outside);
    *error = outside->result.cause;
    memory_free(self);
    return NULL;
}

/* Opens a terminal for a command. It is one of the box's own, so that programs there can find its
 * name. */
static bool open_terminal(int root, const struct winsize *size, int *outer, int *inner)
{
    outer[0] = openat(root, "dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (outer[0] < 0 || ioctl(outer[0], TIOCSPTLCK, &(int){0}) != 0 ||
        ioctl(outer[0], TIOCSWINSZ, size) != 0)
        return false;
    outer[1] = fcntl(outer[0], F_DUPFD_CLOEXEC, 0);
    for (int i = 0; i < 3; i++)
        inner[i] = ioctl(outer[0], TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
    return outer[1] >= 0 && inner[0] >= 0 && inner[1] >= 0 && inner[2] >= 0;
}

static bool open_pipes(bool joins_errors, int *outer, int *inner)
{
    for (int i = 0; i < (joins_errors ? 2 : 3); i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return false;
        inner[i] = ends[i != ERRAND_INPUT];
        outer[i] = ends[i == ERRAND_INPUT];
    }
    if (joins_errors)
        inner[ERRAND_ERRORS] = fcntl(inner[ERRAND_OUTPUT], F_DUPFD_CLOEXEC, 0);
    return inner[ERRAND_ERRORS] >= 0;
}

static bool open_streams(const lasting_box *self, const lasting_errand *errand, int *outer,
                         int *inner)
{
    bool ok = errand->terminal
                  ? open_terminal(self->outside.watch.root, errand->terminal, outer, inner)
                  : open_pipes(errand->joins_errors, outer, inner);
    for (int i = 0; ok && i < 3; i++)
        ok = outer[i] < 0 || fcntl(outer[i], F_SETFL, O_NONBLOCK) == 0;
    return ok;
}

static bool send_errand(const lasting_box *self, const lasting_errand *errand, command_place *place)
{
    int inner[ERRAND_DESCRIPTORS] = {-1, -1, -1, -1};
    int line[2] = {-1, -1};
    SCOPED_DESCRIPTOR texts = words_pack(errand->folder, errand->words);
    bool ok = texts >= 0 && open_streams(self, errand, place->public.streams, inner) &&
              socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, line) == 0;
    place->line = line[0];
    inner[ERRAND_LINE] = line[1];
    usher_errand message = {errand->seconds, errand->terminal != NULL};
    ok = ok && descriptors_send(place->line, "", 1, &texts, 1) &&
         descriptors_send(self->outside.notices, &message, sizeof message, inner, COUNT_OF(inner));
    int cause = errno;
    descriptors_discard(inner, COUNT_OF(inner));
    errno = cause;
    return ok;
}

static command_place *find_free_place(lasting_box *self, fault *error)
{
    for (size_t i = 0; i < COUNT_OF(self->places); i++)
        if (!self->places[i].is_taken)
            return &self->places[i];
    fault_set(error, "the box runs the limit of %d commands at once", LIMIT_LASTING_COMMANDS);
    return NULL;
}

lasting_command *lasting_start(lasting_box *self, const lasting_errand *errand, fault *error)
{
    command_place *place = find_free_place(self, error);
    if (!place || !relock(&self->outside, error))
        return NULL;
    *place = (command_place){.public.streams = {-1, -1, -1}, .is_taken = true, .line = -1};
    if (errand->seconds)
        place->deadline = clock_milliseconds() +
                          ((int64_t)errand->seconds + GRACE_SECONDS + PATIENCE_SECONDS) * 1000;
    if (send_errand(self, errand, place))
        return &place->public;
    fault_from_errno(error, "cannot start the command");
    lasting_leave(self, &place->public);
    return NULL;
}

void lasting_signal(const lasting_command *command, int number)
{
    send(((const command_place *)command)->line, &number, sizeof number,
         MSG_DONTWAIT | MSG_NOSIGNAL);
}

/* Records a command's end, once its line has a notice or has closed. Only the first notice counts:
 * a failure to execute comes before the minder's report. `if_silent` is the cause if there is
 * none. */
static void take_end(command_place *place, const char *if_silent)
{
    notice result;
    SCOPED_DESCRIPTOR none = -1;
    if (!notice_receive(place->line, &result, &none)) {
        result = (notice){NOTICE_FAILURE, .status = 128 + SIGKILL};
        fault_set(&result.cause, "%s", if_silent);
    }
    descriptor_discard(&place->line);
    place->public.has_ended = true;
    place->public.is_own_status = result.kind == NOTICE_END;
    place->public.status = result.status;
    place->public.cause = result.cause;
}

static bool is_running(const command_place *place)
{
    return place->is_taken && place->line >= 0;
}

static void drop_left(lasting_box *self, size_t index)
{
    close(self->left[index]);
    self->left_count--;
    memmove(&self->left[index], &self->left[index + 1], (self->left_count - index) * sizeof(int));
}

static void drain_left(lasting_box *self, const struct pollfd *watched)
{
    char ignored[1 << 16];
    for (size_t i = self->left_count; i-- > 0;) {
        ssize_t count = watched[i].revents ? read(self->left[i], ignored, sizeof ignored) : 1;
        if (count == 0 || (count < 0 && errno != EAGAIN))
            drop_left(self, i);
    }
}

/* The places in the list of descriptors that one round waits for. The caller's follow the streams
 * that ended commands have left. */
enum {
    AT_MOUNTS = SUPERVISOR_WATCHES,
    AT_LINES,
    AT_LEFT = AT_LINES + LIMIT_LASTING_COMMANDS,
    MOST_WATCHED = AT_LEFT + LIMIT_LEFT_STREAMS + LASTING_MOST_WATCHED,
};

/* Fills in the box's places in `watched`. Returns how long poll() may wait, in milliseconds. */
static int watch_box(const lasting_box *self, struct pollfd *watched)
{
    bool has_deadline = false;
    supervisor_watch(&self->outside, watched);
    watched[AT_MOUNTS] = (struct pollfd){self->outside.mounts, POLLPRI, 0};
    for (size_t i = 0; i < COUNT_OF(self->places); i++) {
        const command_place *place = &self->places[i];
        watched[AT_LINES + i] = (struct pollfd){is_running(place) ? place->line : -1, POLLIN, 0};
        has_deadline |= is_running(place) && place->deadline;
    }
    for (size_t i = 0; i < self->left_count; i++)
        watched[AT_LEFT + i] = (struct pollfd){self->left[i], POLLIN, 0};
    return has_deadline || self->awaits_file ? TICK_MILLISECONDS : -1;
}

static bool take_ends(lasting_box *self, const struct pollfd *lines, bool *has_any, fault *error)
{
    for (size_t i = 0; i < COUNT_OF(self->places); i++) {
        command_place *place = &self->places[i];
        *has_any |= lines[i].revents != 0;
        if (lines[i].revents)
            take_end(place, "the process that minded the command was killed");
        if (is_running(place) && place->deadline && clock_milliseconds() > place->deadline)
            return fault_set(error, "a command outlived its time limit, so the box was ended");
    }
    return true;
}

static bool is_tick_due(lasting_box *self)
{
    int64_t now = clock_milliseconds();
    bool is_due = now - self->last_tick >= TICK_MILLISECONDS;
    self->last_tick = is_due ? now : self->last_tick;
    return is_due;
}

static bool serve_box(lasting_box *self, const struct pollfd *watched, fault *error)
{
    supervisor *outside = &self->outside;
    self->is_alive = supervisor_step(outside, watched);
    if (!self->is_alive)
        return fault_set(error, "the box has ended: %s",
                         outside->result.kind == NOTICE_END
                             ? "the process that starts its commands was killed"
                             : outside->result.cause.message);
    if (outside->was_interrupted)
        return fault_set(error, "the box was stopped by a signal");
    drain_left(self, watched + AT_LEFT);
    if (watched[AT_MOUNTS].revents && !relock(outside, error))
        return false;
    return !(watched[AT_MOUNTS].revents || (self->awaits_file && is_tick_due(self))) ||
           relock_first(outside, &self->awaits_file, error);
}

bool lasting_wait(lasting_box *self, struct pollfd *watched, size_t count, fault *error)
{
    struct pollfd all[MOST_WATCHED];
    for (bool has_news = false; !has_news;) {
        int patience = watch_box(self, all);
        struct pollfd *callers = all + AT_LEFT + self->left_count;
        for (size_t i = 0; i < count; i++)
            callers[i] = (struct pollfd){watched[i].fd, watched[i].events, 0};
        if (poll(all, (nfds_t)(callers - all) + count, patience) < 0 && errno != EINTR)
            return fault_from_errno(error, "cannot supervise the box");
        for (size_t i = 0; i < count; i++) {
            watched[i].revents = callers[i].revents;
            has_news |= callers[i].revents != 0;
        }
        if (!serve_box(self, all, error) || !take_ends(self, all + AT_LINES, &has_news, error))
            return false;
    }
    return true;
}

box_ending lasting_take_stock(lasting_box *self)
{
    supervisor *outside = &self->outside;
    if (outside->server.reports >= 0)
        proxy_take_reports(&outside->server, &outside->events);
    if (outside->outbox >= 0)
        self->job.outbox.read(self->job.outbox.context, outside->outbox);
    return (box_ending){.unlisted_events = events_restart(&outside->events),
                        .memory_kills = control_group_take_kills(&outside->inside.whole)};
}

/* The command's output stays open and is drained. A server that wrote to a pipe with no reader
 * would get SIGPIPE, and most likely die of it. */
void lasting_leave(lasting_box *self, lasting_command *command)
{
    command_place *place = (command_place *)command;
    descriptor_discard(&place->line);
    descriptor_discard(&command->streams[ERRAND_INPUT]);
    for (int i = ERRAND_OUTPUT; i <= ERRAND_ERRORS; i++) {
        if (command->streams[i] < 0)
            continue;
        if (self->left_count == COUNT_OF(self->left))
            drop_left(self, 0);
        self->left[self->left_count++] = command->streams[i];
    }
    place->is_taken = false;
}

box_ending lasting_stop(lasting_box *self)
{
    supervisor *outside = &self->outside;
    if (self->is_alive && order_send(outside->orders, &(order){.kind = ORDER_STOP}))
        while (supervisor_attend(outside))
            ;
    self->is_alive = false;
    box_ending ending = supervisor_end(outside);
    for (size_t i = 0; i < COUNT_OF(self->places); i++)
        if (is_running(&self->places[i]))
            take_end(&self->places[i], "the box was stopped");
    return ending;
}

void lasting_free(lasting_box *self)
{
    for (size_t i = 0; i < COUNT_OF(self->places); i++)
        if (self->places[i].is_taken)
            lasting_leave(self, &self->places[i].public);
    descriptors_discard(self->left, self->left_count);
    memory_free(self);
}
