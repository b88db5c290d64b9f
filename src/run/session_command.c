#include "run/session_command.h"

#include "base/system/clock.h"
#include "base/text.h"
#include "box/zones/git.h"
#include "box/zones/git_loan.h"
#include "box/zones/places.h"

#include <stdio.h>

/* A plan is long, so it is recorded again only when it has changed. */
void session_record_plan(session *run, const launch *start)
{
    if (!run->has_trace)
        return;
    buffer body = {0};
    run_add_plan(&body, start);
    digest current = digest_of(buffer_span(&body));
    if (body.failed || strcmp(current.hex, run->recorded_plan.hex) != 0) {
        buffer *out = chain_body(&run->trace.links);
        buffer_add(out, buffer_span(&body));
        out->failed |= body.failed;
        chain_seal(&run->trace.links);
    }
    run->recorded_plan = current;
    buffer_free(&body);
}

/* Records an event of the box, and tells the observer. It is not told while hidden tests run: what
 * it hears may reach the agent, whose code could spell out a test in the paths that it is
 * denied. */
static void hear(void *context, const box_event *event)
{
    const command_in_session *self = context;
    session *run = self->run;
    const verify_settings *verify = self->command.verify;
    const run_observer *observer = &run->request.observer;
    if (run->has_trace && self->command.held_records) {
        run_add_event(self->command.held_records, &run->next.reach, event);
        buffer_add_byte(self->command.held_records, '\0');
    } else if (run->has_trace) {
        run_add_event(chain_body(&run->trace.links), &run->next.reach, event);
        chain_seal(&run->trace.links);
    }
    if (observer->event && !(verify && verify->reveal.count))
        observer->event(run, observer->context, event);
}

/* True if the command's subject lies in a lasting box's scratch space, such as /tmp. That is
 * allowed only there, since in any other box the file would be gone before the next command. */
static bool is_in_lasting_scratch(const command_in_session *self)
{
    const launch *start = self->command.start;
    return self->run->shared && place_scratch_above(start->subject) &&
           !strstr(start->subject, "/..") &&
           access_in_box(&start->reach, start->subject, start->access).allowed;
}

static bool check_subject(command_in_session *self, fault *error)
{
    const launch *start = self->command.start;
    if (!start->subject || is_in_lasting_scratch(self))
        return true;
    box_event event = {
        .kind = start->access == ACCESS_WRITE ? EVENT_WRITE : EVENT_READ,
        .subject = start->subject,
        .answer = access_check_path(&start->reach, start->folder, start->subject, start->access),
    };
    if (!event.answer.allowed)
        hear(self, &event);
    return event.answer.allowed || fault_set(error, "%s", event.answer.reason);
}

/* Reads the agent's reason for giving up from the outbox. One that gave up must not be taken for
 * one that finished, even if memory runs out. */
static void read_reason(void *context, int outbox)
{
    session *run = context;
    path_text path;
    buffer written = {0};
    buffer reason = {0};
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d/" OUTBOX_GIVE_UP, outbox);
    if (path_read_start(path.text, LIMIT_REASON_BYTES, &written))
        text_add_valid(&reason, text_trimmed(buffer_span(&written)));
    const char *kept = arena_string(&run->pool, buffer_span(&reason));
    if (reason.length || reason.failed || written.failed)
        run->gave_up = kept && reason.length ? kept : OUT_OF_MEMORY;
    buffer_free(&reason);
    buffer_free(&written);
}

box_job session_describe_job(command_in_session *self)
{
    session *run = self->run;
    const launch *start = self->command.start;
    box_job job = {
        .reach = &start->reach,
        .folder = start->folder,
        .words = start->words,
        .watch = run->request.watch,
        .listener = {hear, self},
        .lifeline = run->request.lifeline,
        .outbox = self->command.outbox,
        .transcript = self->command.transcript,
    };
    if (!self->command.verify && agent_judged_count(run->agent)) {
        job.attempt = run->attempts_judged + 1;
        job.feedback = buffer_span(&run->feedback);
        job.brief = buffer_span(&run->brief);
        job.outbox = (outbox_reader){read_reason, run};
    }
    return job;
}

bool session_check_command(command_in_session *self, fault *error)
{
    self->run->was_blocked =
        !launch_check_command(self->command.start, error) || !check_subject(self, error);
    return !self->run->was_blocked;
}

buffer *session_begin_command_record(session *run, const launch *start)
{
    buffer *body = chain_body(&run->trace.links);
    run_add_command(body, &run->next.reach, run->attempts_judged + 1, start->folder, start->words);
    return body;
}

command_exit session_describe_exit(session *run, launch *start, box_ending end,
                                   struct timespec since)
{
    command_exit ending = {.status = end.status,
                           .gave_up = run->gave_up,
                           .unlisted = end.unlisted_events,
                           .memory_kills = end.memory_kills};
    run->was_interrupted |= end.was_interrupted;
    git_find_new_control_files(&start->reach, since, &ending.new_files);
    return ending;
}

void session_conclude_command(session *run, const command_exit *ending, bool is_agents)
{
    const run_observer *observer = &run->request.observer;
    if (run->has_trace) {
        run_add_exit(chain_body(&run->trace.links), &run->next.reach, ending);
        chain_seal(&run->trace.links);
    }
    if (observer->exited && is_agents)
        observer->exited(run, observer->context, ending);
}

static bool confine(command_in_session *self, command_exit *ending, fault *error)
{
    ending->status = STATUS_NOT_EXECUTABLE;
    if (!session_check_command(self, error))
        return false;
    box_job job = session_describe_job(self);
    struct timespec before = clock_file_time();
    box_ending end = {.status = STATUS_NOT_CONFINED};
    git_loan loan;
    bool ok = git_loan_begin(&loan, job.reach, job.listener, error) && box_run(&job, &end, error);
    git_loan_end(&loan);
    *ending = session_describe_exit(self->run, self->command.start, end, before);
    return ok;
}

bool session_confine(session *run, session_command wanted, int *status, fault *error)
{
    if (run->has_trace) {
        buffer *body = session_begin_command_record(run, wanted.start);
        if (wanted.verify)
            run_add_verifying(body, &run->next.reach, wanted.verify->name, wanted.is_on_base);
        chain_seal(&run->trace.links);
    }
    command_exit ending = {0};
    bool ok = confine(&(command_in_session){run, wanted}, &ending, error);
    ending.trouble = ok ? NULL : error->message;
    session_conclude_command(run, &ending, !wanted.verify);
    *status = ending.status;
    run->commands += !wanted.verify;
    run->status = wanted.verify ? run->status : ending.status;
    return ok;
}
