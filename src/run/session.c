#include "run/session.h"

#include "box/zones/git.h"
#include "run/release.h"

#include <unistd.h>

/* A plan is long, so it is recorded again only when it has changed. */
static void record_plan(session *run)
{
    const launch *next = &run->next;
    buffer body = {0};
    run_add_plan(&body, &next->reach, &next->variables, &next->gaps);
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

bool session_prepare(session *run, box_command wanted, fault *error)
{
    launch_free(&run->next);
    if (!launch_make(&run->next, &run->setting, wanted, error))
        return false;
    if (run->has_trace)
        record_plan(run);
    return true;
}

static void hear(void *context, const box_event *event)
{
    session *run = context;
    const run_observer *observer = &run->request.observer;
    if (run->has_trace) {
        run_add_event(chain_body(&run->trace.links), &run->next.reach, event);
        chain_seal(&run->trace.links);
    }
    if (observer->event)
        observer->event(run, observer->context, event);
}

static bool check_subject(session *run, fault *error)
{
    const launch *next = &run->next;
    if (!next->subject)
        return true;
    box_event event = {
        .kind = next->access == ACCESS_WRITE ? EVENT_WRITE : EVENT_READ,
        .subject = next->subject,
        .answer = access_check_path(&next->reach, next->folder, next->subject, next->access),
    };
    if (!event.answer.allowed)
        hear(run, &event);
    return event.answer.allowed || fault_set(error, "%s", event.answer.reason);
}

static bool confine(session *run, command_exit *ending, fault *error)
{
    launch *next = &run->next;
    ending->status = STATUS_NOT_EXECUTABLE;
    run->was_blocked = !launch_check_command(next, error) || !check_subject(run, error);
    if (run->was_blocked)
        return false;
    box_job job = {
        .reach = &next->reach,
        .folder = next->folder,
        .words = next->words,
        .attempt = run->agent->output_count ? run->attempts_judged + 1 : 0,
        .feedback = buffer_span(&run->feedback),
        .brief = buffer_span(&run->brief),
        .watch = run->request.watch,
        .listener = {hear, run},
        .lifeline = run->request.lifeline,
    };
    struct timespec start = git_file_clock();
    box_ending end;
    bool ok = box_run(&job, &end, error);
    ending->status = end.status;
    ending->unlisted = end.unlisted_events;
    run->was_interrupted |= end.was_interrupted;
    git_find_new_control_files(&next->reach, start, &ending->new_files);
    return ok;
}

bool session_execute(session *run, int *status, fault *error)
{
    const launch *next = &run->next;
    const run_observer *observer = &run->request.observer;
    chain *links = &run->trace.links;
    run->outcome = run_outcome_unjudged(run->agent->output_count);
    if (run->has_trace) {
        run_add_command(chain_body(links), &next->reach, run->attempts_judged + 1, next->folder,
                        next->words);
        chain_seal(links);
    }
    command_exit ending = {0};
    bool ok = confine(run, &ending, error);
    ending.trouble = ok ? NULL : error->message;
    if (run->has_trace) {
        run_add_exit(chain_body(links), &next->reach, &ending);
        chain_seal(links);
    }
    if (observer->exited)
        observer->exited(run, observer->context, &ending);
    *status = ending.status;
    return ok;
}

void session_gate(session *run)
{
    const run_observer *observer = &run->request.observer;
    run->outcome = (run_outcome){.result = VERDICT_PASS};
    run->attempts_judged++;
    buffer_clear(&run->feedback);
    for (size_t i = 0; i < run->agent->output_count; i++) {
        draft *each = &run->drafts[i];
        draft_judge(each, &run->trace);
        run_outcome_add(&run->outcome, each->done.result, each->done.counts);
        if (each->done.result != VERDICT_PASS)
            buffer_add(&run->feedback, buffer_span(&each->feedback));
    }
    if (observer->judged)
        observer->judged(run, observer->context);
}

bool session_can_go_on(const session *run)
{
    return run->outcome.result != VERDICT_PASS && run->attempts_judged < run->agent->attempts;
}

bool session_finish(session *run, fault *error)
{
    if (!run->has_trace)
        return true;
    run_outcome overall = run->outcome;
    bool ok =
        overall.result == VERDICT_PASS
            ? release_with_trace(run->drafts, run->agent->output_count, &run->trace, overall, error)
            : trace_finish(&run->trace, overall.result, overall.counts, error);
    if (ok)
        run->kept_trace = buffer_string(&run->trace.path);
    return ok;
}

/* Whoever asked the run to end did not ask for another attempt. */
static bool make_attempts(session *run, int *status, fault *error)
{
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (;;) {
        if (!session_execute(run, status, error))
            return false;
        if (*status != 0 || !run->agent->output_count)
            return true;
        session_gate(run);
        if (run->outcome.result == VERDICT_PASS)
            return true;
        *status = STATUS_REFUSED;
        if (!session_can_go_on(run) || run->was_interrupted)
            return fault_set(error, "the gate refused the outputs, so nothing was released");
        /* A task that comes from a file is there for each attempt. A pipe cannot go back. */
        lseek(STDIN_FILENO, input_start, SEEK_SET);
        *status = STATUS_NOT_CONFINED;
        if (!session_prepare(run, run->request.first, error))
            return false;
    }
}

bool session_run(session *run, int *status, fault *error)
{
    bool ok = make_attempts(run, status, error);
    if (session_finish(run, error))
        return ok;
    *status = STATUS_NOT_CONFINED;
    return false;
}
