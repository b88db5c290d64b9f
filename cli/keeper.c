#include "keeper.h"

#include "base/system/clock.h"
#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "box/zones/words.h"
#include "keeper_address.h"
#include "keeper_messages.h"
#include "run/config.h"
#include "run/session_lasting.h"
#include "run_messages.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* There is room for a few more callers than may run commands, so that `stop` is always heard. */
enum { MOST_CALLERS = LIMIT_LASTING_COMMANDS + 16, MOST_SILENT_MS = 1000 };
_Static_assert(MOST_CALLERS + 1 <= LASTING_MOST_WATCHED, "the box can wait for them all");

/* One connection to the keeper. */
typedef struct {
    enum { VACANT, GREETED, RUNNING, STOPPING, ANSWERED } state;
    int socket;    /* -1 once the caller has gone */
    int messages;  /* the pipe to its standard error; -1 until it has made a request */
    int64_t since; /* when it connected, in milliseconds */
    box_visit visit;
} caller;

typedef struct {
    const keeper_setting *setting;
    session run;
    console said; /* its standard error gathers the messages that no caller has heard yet */
    path_text config;
    digest config_at_start;
    int ticket; /* see keeper_greeting; -1 if callers need none */
    bool is_asked_to_stop;
    caller *callers; /* MOST_CALLERS places */
} keeper;

/* Passes on the gathered messages. A denial cannot be traced to one command, so every caller that
 * is waiting hears of it. If none is, the next one does. The pipes do not block, so a caller that
 * does not read loses messages. */
static void tell_callers(keeper *self)
{
    buffer *news = &self->said.err.pending;
    span text = news->failed ? SPAN("vetbox: " OUT_OF_MEMORY ", so messages are lost\n")
                             : buffer_span(news);
    bool is_told = false;
    for (caller *each = self->callers; text.length && each < self->callers + MOST_CALLERS; each++)
        if ((each->state == RUNNING || each->state == STOPPING) && each->socket >= 0)
            is_told |= write(each->messages, text.bytes, text.length) > 0;
    if (is_told)
        buffer_free(news);
}

/* Ends a caller's request with `status`. Only that caller hears of `trouble`, which may be NULL. */
static void answer(keeper *self, caller *asking, int status, const fault *trouble)
{
    console own = {.err.descriptor = asking->messages};
    tell_callers(self);
    run_messages_conclude(&self->run, trouble, &own);
    console_close(&own);
    descriptors_send(asking->socket, &(keeper_answer){ANSWER_ENDED, status, !trouble},
                     sizeof(keeper_answer), NULL, 0);
    asking->state = ANSWERED;
}

static void dismiss(keeper *self, caller *gone)
{
    session_leave(&self->run, &gone->visit);
    descriptor_discard(&gone->socket);
    descriptor_discard(&gone->messages);
    gone->state = VACANT;
}

static bool is_own_user(int connection)
{
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static int take_connection(keeper *self)
{
    const keeper_setting *setting = self->setting;
    int connection = -1;
    char ignored;
    if (setting->address)
        return accept4(setting->socket, NULL, NULL, SOCK_CLOEXEC);
    self->is_asked_to_stop |= !descriptors_receive(setting->socket, &ignored, 1, &connection, 1);
    return connection;
}

/* Finds a place for a new caller. If all are taken, a caller that has been silent since its
 * greeting loses its own, so that it cannot keep others out. */
static caller *find_place(keeper *self)
{
    caller *silent = NULL;
    for (caller *each = self->callers; each < self->callers + MOST_CALLERS; each++) {
        if (each->state == VACANT)
            return each;
        if (each->state == GREETED && clock_milliseconds() - each->since > MOST_SILENT_MS)
            silent = each;
    }
    if (silent)
        dismiss(self, silent);
    return silent;
}

static void admit(keeper *self)
{
    int connection = take_connection(self);
    caller *place = connection >= 0 && is_own_user(connection) ? find_place(self) : NULL;
    keeper_greeting greeting = {KEEPER_PROTOCOL, getpid(), self->ticket};
    if (place && fcntl(connection, F_SETFL, O_NONBLOCK) == 0 &&
        descriptors_send(connection, &greeting, sizeof greeting, NULL, 0))
        *place = (caller){GREETED, connection, .messages = -1, .since = clock_milliseconds()};
    else
        close_descriptor(&connection);
}

static bool is_ticket(const keeper *self, int offered)
{
    struct stat ours;
    struct stat theirs;
    return self->ticket < 0 || (fstat(self->ticket, &ours) == 0 && fstat(offered, &theirs) == 0 &&
                                ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino);
}

static bool open_messages(caller *asking)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    SCOPED_DESCRIPTOR theirs = ends[0];
    asking->messages = ends[1];
    return descriptors_send(asking->socket, &(keeper_answer){.kind = ANSWER_HEARD},
                            sizeof(keeper_answer), &theirs, 1);
}

/* Fails if the configuration has changed. The user may have taken rights away, which this box would
 * go on granting. */
static bool check_config(const keeper *self, fault *error)
{
    digest present;
    if (!config_digest(self->config.text, &present, error))
        return false;
    return strcmp(present.hex, self->config_at_start.hex) == 0 ||
           fault_set(error, "%s has changed since this box started; stop it, and start it again",
                     self->config.text);
}

static bool read_command(keeper *self, const keeper_request *request, int words, box_visit *visit,
                         fault *error)
{
    size_t configured = self->setting->agent->limits.seconds;
    name_list texts = {0};
    if (!words_unpack(words, &visit->pool, &texts))
        return fault_from_errno(error, "the command cannot be read");
    if (texts.count < 2)
        return fault_set(error, "the command cannot be read");
    visit->wanted = (box_command){
        .line = request->is_line ? texts.each[1] : NULL,
        .words = texts.each + 1,
        .folder = plan_start_folder(&self->run.next.reach, texts.each[0]),
    };
    visit->seconds = agent_shorter_time(configured, request->seconds);
    visit->joins_errors = request->joins_errors;
    visit->terminal = request->has_terminal ? &request->size : NULL;
    return true;
}

static void execute(keeper *self, caller *asking, const keeper_request *request, int words)
{
    fault error;
    asking->state = RUNNING;
    if (!check_config(self, &error) ||
        !read_command(self, request, words, &asking->visit, &error)) {
        answer(self, asking, STATUS_NOT_CONFINED, &error);
    } else if (!session_visit(&self->run, &asking->visit, &error)) {
        answer(self, asking, self->run.status, &error);
    } else {
        int *streams = asking->visit.running->streams;
        descriptors_send(asking->socket, &(keeper_answer){.kind = ANSWER_STARTED},
                         sizeof(keeper_answer), streams, streams[2] < 0 ? 2 : 3);
        descriptor_discard(&streams[0]);
    }
}

/* Takes a caller's next packet, or notices that it has gone. Its command is then killed, but keeps
 * its place until it has been recorded. */
static void hear(keeper *self, caller *asking)
{
    keeper_request request;
    int handed[REQUEST_DESCRIPTORS];
    bool is_there =
        descriptors_receive(asking->socket, &request, sizeof request, handed, COUNT_OF(handed));
    if (asking->state == RUNNING) {
        lasting_signal(asking->visit.running, is_there ? request.signal : SIGKILL);
        if (!is_there)
            descriptor_discard(&asking->socket);
    } else if (!is_there || asking->state != GREETED || !is_ticket(self, handed[REQUEST_TICKET]) ||
               !open_messages(asking)) {
        dismiss(self, asking);
    } else if (request.kind == REQUEST_STOP) {
        asking->state = STOPPING;
        self->is_asked_to_stop = true;
    } else {
        execute(self, asking, &request, handed[REQUEST_WORDS]);
    }
    descriptors_discard(handed, COUNT_OF(handed));
}

/* Records each command that has ended, and answers its caller. `cause` is why the box is ending, or
 * NULL if it goes on. */
static void answer_those_done(keeper *self, const fault *cause)
{
    for (caller *each = self->callers; each < self->callers + MOST_CALLERS; each++) {
        lasting_command *running = each->visit.running;
        if (each->state != RUNNING || !running->has_ended)
            continue;
        if (cause && (running->status || !running->is_own_status)) {
            running->is_own_status = false;
            running->cause = *cause;
        }
        fault error;
        bool ok = session_record_visit(&self->run, &each->visit, &error);
        answer(self, each, self->run.status, ok ? NULL : &error);
        if (each->socket < 0)
            dismiss(self, each);
    }
}

/* Serves callers until the box must end, and sets `cause` to why. */
static void serve(keeper *self, fault *cause)
{
    struct pollfd watched[MOST_CALLERS + 1];
    while (!self->is_asked_to_stop) {
        for (size_t i = 0; i < MOST_CALLERS; i++)
            watched[i] = (struct pollfd){
                self->callers[i].state == VACANT ? -1 : self->callers[i].socket, POLLIN, 0};
        watched[MOST_CALLERS] = (struct pollfd){self->setting->socket, POLLIN, 0};
        if (!session_wait(&self->run, watched, COUNT_OF(watched), cause))
            return;
        for (size_t i = 0; i < MOST_CALLERS; i++)
            if (watched[i].revents)
                hear(self, &self->callers[i]);
        answer_those_done(self, NULL);
        if (watched[MOST_CALLERS].revents)
            admit(self);
        tell_callers(self);
    }
    fault_set(cause, "the box was stopped");
}

/* Stops the box, keeps its trace and answers all callers. Their connections stay open until this
 * process ends, which is what `stop` waits for. */
static void wind_up(keeper *self, const fault *cause)
{
    session *run = &self->run;
    session_stop_box(run);
    answer_those_done(self, cause);
    for (caller *each = self->callers; each < self->callers + MOST_CALLERS; each++)
        session_leave(run, &each->visit);
    session_close_box(run);
    fault error;
    bool ok = session_finish(run, &error);
    run->status = ok && self->is_asked_to_stop ? 0 : STATUS_NOT_CONFINED;
    for (caller *each = self->callers; each < self->callers + MOST_CALLERS; each++)
        if (each->state == STOPPING)
            answer(self, each, ok ? EXIT_PASS : EXIT_ERROR, ok ? NULL : &error);
}

static void tell_of_event(const session *run, void *context, const box_event *event)
{
    keeper *self = context;
    run_messages_observer(&self->said).event(run, &self->said, event);
    tell_callers(self);
}

static void tell_of_exit(const session *run, void *context, const command_exit *ending)
{
    keeper *self = context;
    run_messages_observer(&self->said).exited(run, &self->said, ending);
}

/* The ticket is made after the box, so that no process in there has it. */
static bool open_box(keeper *self, fault *error)
{
    const keeper_setting *setting = self->setting;
    run_request request = setting->request;
    request.observer = (run_observer){self, tell_of_event, tell_of_exit, NULL, NULL};
    if (!session_open(&self->run, setting->zones, setting->agent, &request, error))
        return false;
    self->callers = arena_zeroed(&self->run.pool, MOST_CALLERS, sizeof *self->callers);
    if (!self->callers)
        return fault_out_of_memory(error);
    if (!path_resolve(self->run.setting.current.text, setting->zones->config_path, NULL,
                      &self->config, error) ||
        !config_digest(self->config.text, &self->config_at_start, error) ||
        !session_open_box(&self->run, error))
        return false;
    self->ticket = setting->address ? memfd_create("ticket", MFD_CLOEXEC) : -1;
    return ((self->ticket >= 0 || !setting->address) && chdir("/") == 0) ||
           fault_from_errno(error, "cannot keep the box");
}

/* The keeper's whole life. It first writes one fault to the pipe `starter`, which is empty if the
 * box is open. */
static _Noreturn void keeper_main(const keeper_setting *setting, int starter)
{
    keeper self = {setting, .said.err.descriptor = OUTPUT_IN_MEMORY};
    fault error = {0};
    bool is_open = open_box(&self, &error);
    if (!is_open) {
        session_close_box(&self.run);
        session_close(&self.run);
    }
    file_write_all(starter, (span){(const char *)(is_open ? &(fault){0} : &error), sizeof error});
    close(starter);
    if (is_open) {
        serve(&self, &error);
        wind_up(&self, &error);
        session_close(&self.run);
    }
    if (setting->address)
        unlink(setting->address);
    _exit(0);
}

/* A keeper that is killed takes its box with it, but not its socket, its control group or its
 * marker. So one that listens at an address has a parent whose only work is to remove those. */
static _Noreturn void janitor_main(const keeper_setting *setting, int starter)
{
    pid_t child = fork();
    if (child == 0)
        keeper_main(setting, starter);
    close(starter);
    close(setting->socket);
    int how = 0;
    if (chdir("/") != 0 || child < 0 || waitpid(child, &how, 0) != child || !WIFSIGNALED(how))
        _exit(0);
    /* The box's other processes hold the same locks, and die a moment later. */
    while (waitpid(-1, NULL, 0) > 0)
        ;
    keeper_remove_if_dead(setting->address);
    box_clear_leftovers();
    journal_sweep(setting->zones, NULL, NULL);
    _exit(0);
}

static _Noreturn void detach(const keeper_setting *setting, int starter)
{
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (nothing < 0 || dup2(nothing, stream) < 0)
            _exit(1);
    descriptors_close_all_but((int[]){setting->socket, starter}, 2);
    setsid();
    if (setting->address && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0)
        janitor_main(setting, starter);
    keeper_main(setting, starter);
}

bool keeper_start(const keeper_setting *setting, pid_t *child, fault *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fault_from_errno(error, "cannot start the box");
    SCOPED_DESCRIPTOR starter = ends[0];
    *child = fork();
    if (*child == 0)
        detach(setting, ends[1]);
    close_descriptor(&ends[1]);
    if (*child < 0)
        return fault_from_errno(error, "cannot start the box");
    if (read(starter, error, sizeof *error) != sizeof *error)
        fault_set(error, "the box's keeper was killed");
    if (error->message[0])
        waitpid(*child, NULL, 0);
    return !error->message[0];
}
