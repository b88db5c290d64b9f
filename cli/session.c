#include "session.h"

#include "base/system/file.h"
#include "formats/json_reader.h"
#include "run/config.h"
#include "run/config_tables.h"
#include "run/session_change.h"
#include "run/session_lasting.h"
#include "session_reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The state of the one session that this process serves. */
typedef struct {
    const registry *known;
    int channel;
    sandbox zones;
    agent_settings agent; /* a copy, which requests adjust */
    size_t configured_seconds;
    bool is_open;
    bool lasts; /* its commands share one box, until the gate or the finish */
    bool has_lost_box;
    bool has_started; /* the run goes step by step, so end_session() may have to finish it */
    session run;
    session_reply reply;
} server;

/* One line from Python, parsed. */
typedef struct {
    settings_reader in;
    value members;
} request;

static bool open_session(server *self, request *asked, fault *error)
{
    const char *name = NULL;
    /* Nothing arrives on the channel while a command runs, unless the caller has gone. */
    run_request wanted = {.known = self->known,
                          .can_warn = true,
                          .lifeline = self->channel,
                          .observer = session_reply_observer(&self->reply)};
    settings_reader lasting = {
        .source = asked->in.source, .pool = &self->zones.pool, .error = error};
    if (!config_read_text(&lasting, &asked->members, "agent", &name) ||
        !config_read_text(&lasting, &asked->members, "trace", &wanted.trace))
        return false;
    const agent_settings *agent = sandbox_find_agent(&self->zones, name ? name : "", error);
    if (!agent)
        return false;
    self->agent = *agent;
    self->configured_seconds = agent->limits.seconds;
    bool is_gated = value_is(value_get(&asked->members, SPAN("gated")), VALUE_TRUE);
    if (!is_gated && agent->change)
        return fault_set(error, "agent %s has a change, so it works only in a gated run", name);
    if (!is_gated)
        self->agent.output_count = 0;
    self->is_open = true;
    self->lasts = value_is(value_get(&asked->members, SPAN("lasts")), VALUE_TRUE);
    if (!session_open(&self->run, &self->zones, &self->agent, &wanted, error))
        return false;
    self->reply.is_misuse = false;
    self->has_started = self->lasts && session_open_box(&self->run, error);
    return self->has_started || !self->lasts;
}

static size_t read_seconds(const server *self, const request *asked)
{
    size_t seconds = 0;
    value_to_count(value_get(&asked->members, SPAN("seconds")), &seconds);
    return agent_shorter_time(self->configured_seconds, seconds);
}

static bool settle_folder(const server *self, const char **folder, arena *pool, fault *error)
{
    path_text resolved;
    if (!*folder)
        return true;
    if (!path_resolve(self->agent.territory, *folder, NULL, &resolved, error))
        return false;
    if (!path_is_within(resolved.text, self->agent.territory))
        return fault_set(error, "cwd must lie in the territory %s", self->agent.territory);
    struct stat status;
    if (!self->run.change && (stat(resolved.text, &status) != 0 || !S_ISDIR(status.st_mode)))
        return fault_set(error, "cwd must be a folder that exists, unlike %s", resolved.text);
    *folder = arena_string(pool, span_of(resolved.text));
    return (*folder || fault_out_of_memory(error)) &&
           (!self->run.change || change_settle_folder(&self->run, folder, error));
}

static bool read_command(server *self, request *asked, box_command *wanted, fault *error)
{
    settings_reader *in = &asked->in;
    const value *members = &asked->members;
    agent_settings given = {0};
    *wanted = (box_command){0};
    wanted->access = value_get(members, SPAN("read")) ? ACCESS_READ : ACCESS_WRITE;
    if (!config_read_command(in, members, &given) ||
        !config_read_text(in, members, wanted->access == ACCESS_READ ? "read" : "write",
                          &wanted->subject) ||
        !config_read_text(in, members, "cwd", &wanted->folder) ||
        !settle_folder(self, &wanted->folder, in->pool, error))
        return false;
    const agent_settings *chosen = value_get(members, SPAN("command")) ? &given : &self->agent;
    wanted->line = chosen->command_line;
    wanted->words = chosen->command.each;
    return wanted->line || wanted->words ||
           fault_set(error, "no command is given, and the agent has none of its own");
}

static bool execute_in_lasting_box(server *self, const request *asked, fault *error)
{
    session *run = &self->run;
    if (self->has_lost_box)
        file_write_all(STDERR_FILENO,
                       SPAN("vetbox: this is a new box, since the last one has ended\n"));
    bool ok = session_execute_in_box(run, run->request.first, read_seconds(self, asked),
                                     &self->reply.status, error);
    self->has_lost_box = !run->shared;
    return ok;
}

static bool execute(server *self, request *asked, bool is_whole_run, fault *error)
{
    session *run = &self->run;
    self->reply.is_misuse = !read_command(self, asked, &run->request.first, error);
    if (self->reply.is_misuse)
        return false;
    if (self->lasts)
        return execute_in_lasting_box(self, asked, error);
    self->agent.limits.seconds = read_seconds(self, asked);
    if (!session_prepare(run, run->request.first, error))
        return false;
    self->has_started = !is_whole_run;
    return (is_whole_run ? session_run : session_execute)(run, &self->reply.status, error);
}

static bool act(server *self, request *asked, fault *error)
{
    const value *action = value_get(&asked->members, SPAN("do"));
    session *run = &self->run;
    if (!self->is_open)
        return open_session(self, asked, error);
    if (value_is_text(action, "finish") || value_is_text(action, "gate"))
        session_close_box(run);
    if (value_is_text(action, "finish")) {
        self->has_started = false;
        return session_finish(run, error);
    }
    if (run->gave_up && value_is_text(action, "gate"))
        return true;
    self->reply.is_misuse = run->gave_up != NULL;
    if (self->reply.is_misuse)
        return fault_set(error, "the agent has given up, which ends its run");
    if (!session_can_go_on(run))
        return fault_set(error, "the outputs have passed or the attempts are spent");
    if (!value_is_text(action, "gate"))
        return execute(self, asked, value_is_text(action, "run"), error);
    return !agent_judged_count(&self->agent) || session_gate(run, &self->reply.status, error);
}

static bool send_reply(server *self, const fault *error)
{
    output line = {.descriptor = self->channel};
    session_reply_add(&self->reply, self->is_open ? &self->run : NULL, error, &line.pending);
    bool ok = output_flush(&line);
    output_free(&line);
    return ok;
}

/* Does what one line asks, and replies. Returns whether the session goes on. */
static bool serve_request(server *self, span line)
{
    arena pool = {0};
    fault error;
    request asked = {.in = {.source = line, .pool = &pool, .error = &error}};
    bool was_open = self->is_open;
    session_reply_begin(&self->reply, !was_open);
    bool is_read = json_read(line, LIMIT_DEPTH, &pool, &asked.members, &error);
    if (!is_read && error.kind != FAULT_OUT_OF_MEMORY) {
        fault_set(&error, "commands and paths must be valid Unicode");
        self->reply.is_misuse = true;
    }
    bool ok = is_read && act(self, &asked, &error);
    bool is_sent = send_reply(self, ok ? NULL : &error);
    arena_free(&pool);
    return is_sent && (ok || was_open) && !self->run.kept_trace;
}

/* A run that was cut short keeps its trace. One that had passed is dropped, since finishing it
 * would release its outputs, and nobody has asked for that. */
static void end_session(server *self)
{
    session *run = &self->run;
    fault ignored;
    session_close_box(run);
    if (self->has_started && run->outcome.result != VERDICT_PASS)
        session_finish(run, &ignored);
    session_close(run);
}

/* Waits for the next line, and meanwhile serves a lasting box. If that ends, the next command gets
 * a new one. Returns false if a signal has asked this process to end. */
static bool await_request(server *self)
{
    struct pollfd channel = {self->channel, POLLIN, 0};
    fault cause;
    while (self->run.shared && !channel.revents) {
        if (session_wait(&self->run, &channel, 1, &cause))
            continue;
        session_close_box(&self->run);
        self->has_lost_box = true;
    }
    return !self->lasts || !self->run.was_interrupted;
}

static bool receive(FILE *requests, char **room, size_t *size, span *line)
{
    ssize_t length = getline(room, size, requests);
    *line = (span){*room, (size_t)length};
    return length > 0;
}

exit_code session_serve(const char *descriptor, console *io)
{
    FILE *requests = descriptor ? fdopen((int)strtol(descriptor, NULL, 10), "r") : NULL;
    if (!requests)
        return console_error(io, SESSION_FLAG " is for the Python package");
    server self = {.known = io->known,
                   .channel = fileno(requests),
                   .reply = {.status = STATUS_NOT_CONFINED, .is_misuse = true}};
    char *room = NULL;
    size_t size = 0;
    span line;
    fault error = {0};
    bool is_going = receive(requests, &room, &size, &line) &&
                    config_from_json(&self.zones, line.bytes, io->environment, &error);
    is_going = send_reply(&self, is_going ? NULL : &error) && is_going;
    while (is_going && await_request(&self) && receive(requests, &room, &size, &line))
        is_going = serve_request(&self, line);
    if (self.is_open)
        end_session(&self);
    buffer_free(&self.reply.denials);
    buffer_free(&self.reply.new_files);
    sandbox_free(&self.zones);
    free(room);
    fclose(requests);
    return EXIT_PASS;
}
