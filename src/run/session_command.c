#include "run/session_command.h"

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
    run_add_plan(&body, &start->reach, &start->variables, &start->gaps);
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

typedef struct {
    session *run;
    session_command command;
} running;

/* What an observer hears may reach the agent, and its code could spell out a hidden test in the
 * paths that it is denied. */
static void hear(void *context, const box_event *event)
{
    const running *self = context;
    session *run = self->run;
    const verify_settings *verify = self->command.verify;
    const run_observer *observer = &run->request.observer;
    if (run->has_trace) {
        run_add_event(chain_body(&run->trace.links), &run->next.reach, event);
        chain_seal(&run->trace.links);
    }
    if (observer->event && !(verify && verify->reveal.count))
        observer->event(run, observer->context, event);
}

static bool check_subject(running *self, fault *error)
{
    const launch *start = self->command.start;
    if (!start->subject)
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

/* An agent that gave up must not be taken for one that finished, even if memory runs out. */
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

static box_job describe_job(running *self)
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

static bool confine(running *self, command_exit *ending, fault *error)
{
    session *run = self->run;
    launch *start = self->command.start;
    ending->status = STATUS_NOT_EXECUTABLE;
    run->was_blocked = !launch_check_command(start, error) || !check_subject(self, error);
    if (run->was_blocked)
        return false;
    box_job job = describe_job(self);
    struct timespec before = git_file_clock();
    box_ending end = {.status = STATUS_NOT_CONFINED};
    git_loan loan;
    bool ok = git_loan_begin(&loan, job.reach, job.listener, error) && box_run(&job, &end, error);
    git_loan_end(&loan);
    ending->status = end.status;
    ending->unlisted = end.unlisted_events;
    ending->gave_up = run->gave_up;
    run->was_interrupted |= end.was_interrupted;
    git_find_new_control_files(&start->reach, before, &ending->new_files);
    return ok;
}

static void record_command(session *run, session_command wanted)
{
    const plan *reach = &run->next.reach;
    buffer *body = chain_body(&run->trace.links);
    run_add_command(body, reach, run->attempts_judged + 1, wanted.start->folder,
                    wanted.start->words);
    if (wanted.verify)
        run_add_verifying(body, reach, wanted.verify->name, wanted.is_on_base);
    chain_seal(&run->trace.links);
}

bool session_confine(session *run, session_command wanted, int *status, fault *error)
{
    const run_observer *observer = &run->request.observer;
    if (run->has_trace)
        record_command(run, wanted);
    command_exit ending = {0};
    bool ok = confine(&(running){run, wanted}, &ending, error);
    ending.trouble = ok ? NULL : error->message;
    if (run->has_trace) {
        run_add_exit(chain_body(&run->trace.links), &run->next.reach, &ending);
        chain_seal(&run->trace.links);
    }
    if (observer->exited && !wanted.verify)
        observer->exited(run, observer->context, &ending);
    *status = ending.status;
    return ok;
}
