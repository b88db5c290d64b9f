#include "run/session.h"

#include "run/release.h"
#include "run/session_change.h"
#include "run/session_command.h"

#include <unistd.h>

bool session_prepare(session *run, box_command wanted, fault *error)
{
    launch_free(&run->next);
    if ((run->change && !change_settle_folder(run, &wanted.folder, error)) ||
        !launch_make(&run->next, &run->setting, wanted, error))
        return false;
    session_record_plan(run, &run->next);
    return true;
}

bool session_execute(session *run, int *status, fault *error)
{
    run->outcome = run_outcome_unjudged(agent_judged_count(run->agent));
    *status = STATUS_NOT_CONFINED;
    journal_begin(&run->entry, &run->next, false);
    return (!run->change || change_ready_for_agent(run, error)) &&
           session_confine(run, (session_command){.start = &run->next}, status, error);
}

/* The commands that verify a change run before anything is judged, since replay takes an attempt's
 * verdicts only from the records after its last command. */
bool session_gate(session *run, int *status, fault *error)
{
    const run_observer *observer = &run->request.observer;
    const agent_settings *agent = run->agent;
    run->outcome = run_outcome_unjudged(agent_judged_count(agent));
    if (run->change && !change_verify(run, status, error))
        return false;
    run->outcome = (run_outcome){.result = VERDICT_PASS};
    run->attempts_judged++;
    buffer_clear(&run->feedback);
    for (size_t i = 0; i < agent_judged_count(agent); i++) {
        draft *each = &run->drafts[i];
        if (i < agent->output_count)
            draft_judge(each, &run->trace);
        else
            change_judge(run, each);
        run_outcome_add(&run->outcome, each->done.result, each->done.counts);
        if (each->done.result != VERDICT_PASS) {
            buffer_add(&run->feedback, buffer_span(&each->feedback));
            run->feedback.failed |= each->feedback.failed;
        }
    }
    if (run->outcome.result != VERDICT_PASS)
        buffer_add_string(&run->feedback, WAY_OUT);
    if (observer->judged)
        observer->judged(run, observer->context);
    if (!run->feedback.failed)
        return true;
    *status = STATUS_NOT_CONFINED;
    return fault_out_of_memory(error);
}

bool session_can_go_on(const session *run)
{
    return run->outcome.result != VERDICT_PASS && run->attempts_judged < run->agent->attempts &&
           !run->gave_up;
}

static bool keep_trace(session *run, fault *error)
{
    run_outcome overall = run->outcome;
    bool ok =
        overall.result == VERDICT_PASS
            ? release_with_trace(run->drafts, run->agent->output_count, &run->trace, overall, error)
            : trace_finish(&run->trace, overall.result, overall.counts, error);
    if (ok)
        run->kept_trace = buffer_string(&run->trace.path);
    return ok;
}

bool session_finish(session *run, fault *error)
{
    if (!run->has_trace)
        return true;
    if (run->change && run->outcome.result == VERDICT_PASS)
        return change_prepare_landing(run, error) && keep_trace(run, error) &&
               change_land(run, error);
    if (run->change)
        change_keep_unjudged(run);
    return keep_trace(run, error);
}

bool session_word_refusal(const session *run, fault *error)
{
    const char *refused = run->change && !run->agent->output_count ? "the gate refused the change"
                                                                   : "the gate refused the outputs";
    return fault_set(error, "%s, so nothing was %s", run->gave_up ? "the agent gave up" : refused,
                     run->change ? "committed" : "released");
}

static bool refuse(const session *run, int *status, fault *error)
{
    *status = STATUS_REFUSED;
    return session_word_refusal(run, error);
}

/* Runs the command and the gate in turn. After a signal it makes no further attempt, since whoever
 * sent that asked the run to end. */
static bool make_attempts(session *run, int *status, fault *error)
{
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (;;) {
        if (!session_execute(run, status, error))
            return false;
        if (run->gave_up)
            return refuse(run, status, error);
        if (*status != 0 || !agent_judged_count(run->agent) || run->request.skips_gate)
            return true;
        if (!session_gate(run, status, error))
            return false;
        if (run->outcome.result == VERDICT_PASS)
            return true;
        if (!session_can_go_on(run) || run->was_interrupted)
            return refuse(run, status, error);
        /* Standard input is rewound, so that each attempt can read a task from a file. On a pipe
         * this does nothing. */
        lseek(STDIN_FILENO, input_start, SEEK_SET);
        *status = STATUS_NOT_CONFINED;
        if (!session_prepare(run, run->request.first, error))
            return false;
    }
}

bool session_run(session *run, int *status, fault *error)
{
    bool ok = make_attempts(run, status, error);
    bool is_finished = session_finish(run, error);
    if (!is_finished)
        *status = STATUS_NOT_CONFINED;
    run->status = *status;
    return ok && is_finished;
}
