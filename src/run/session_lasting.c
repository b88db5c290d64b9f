#include "run/session_lasting.h"

#include "base/memory.h"
#include "base/pieces.h"
#include "base/system/clock.h"
#include "box/zones/git_loan.h"
#include "run/session_change.h"
#include "run/session_command.h"
#include "run/streams.h"

#include <signal.h>

struct shared_box {
    lasting_box *box;
    command_in_session owner;
    git_loan loan;
    buffer held_records;
    struct timespec checked; /* when git's files were last looked at */
    bool is_stopped;
    box_ending last_counts; /* once it is stopped, and until they are recorded */
};

static lasting_box *open_with_loan(const box_job *job, git_loan *loan, fault *error)
{
    lasting_box *box =
        git_loan_begin(loan, job->reach, job->listener, error) ? lasting_open(job, error) : NULL;
    if (!box)
        git_loan_end(loan);
    return box;
}

bool session_open_box(session *run, fault *error)
{
    shared_box *shared = memory_alloc(sizeof *shared);
    if (!shared)
        return fault_out_of_memory(error);
    *shared = (shared_box){
        .owner = {run, {.start = &run->next, .held_records = &shared->held_records}},
        .checked = clock_file_time(),
    };
    box_job job = session_describe_job(&shared->owner);
    run->outcome = run_outcome_unjudged(agent_judged_count(run->agent));
    journal_begin(&run->entry, &run->next, true);
    if (!run->change || change_ready_for_agent(run, error))
        shared->box = open_with_loan(&job, &shared->loan, error);
    run->shared = shared->box ? shared : NULL;
    if (!run->shared) {
        run->status = STATUS_NOT_CONFINED;
        buffer_free(&shared->held_records);
        memory_free(shared);
    }
    return run->shared;
}

static command_exit take_stock(session *run, int status)
{
    shared_box *shared = run->shared;
    struct timespec since = shared->checked;
    if (!shared->is_stopped)
        git_loan_update(&shared->loan, &run->next.reach);
    box_ending counts = shared->is_stopped ? shared->last_counts : lasting_take_stock(shared->box);
    counts.status = status;
    shared->last_counts = (box_ending){0};
    shared->checked = clock_file_time();
    return session_describe_exit(run, &run->next, counts, since);
}

/* Records a command, the events since the last record, and its exit. A `start` with no words stands
 * for what the box's servers did after the last command. */
static void record(session *run, const launch *start, const command_exit *ending)
{
    buffer *held = &run->shared->held_records;
    if (run->has_trace) {
        buffer *body = session_begin_command_record(run, start);
        buffer_add_string(body, ",\"lasting\":true");
        body->failed |= held->failed;
        chain_seal(&run->trace.links);
    }
    for (span rest = buffer_span(held); rest.length;) {
        buffer_add(chain_body(&run->trace.links), span_take_until(&rest, '\0'));
        chain_seal(&run->trace.links);
    }
    buffer_clear(held);
    session_conclude_command(run, ending, true);
}

static void record_command(session *run, const box_visit *visit, int status, const fault *trouble)
{
    command_exit ending = take_stock(run, status);
    ending.trouble = trouble ? trouble->message : NULL;
    record(run, &visit->start, &ending);
    run->commands++;
    run->status = status;
}

bool session_visit(session *run, box_visit *visit, fault *error)
{
    command_in_session checked = run->shared->owner;
    checked.command.start = &visit->start;
    visit->start = run->next;
    run->status = STATUS_NOT_CONFINED;
    if (!launch_choose_command(&visit->start, &run->setting, visit->wanted, &visit->pool))
        return fault_out_of_memory(error);
    lasting_errand wanted = {visit->start.folder, visit->start.words, visit->seconds,
                             visit->terminal, visit->joins_errors};
    git_loan_update(&run->shared->loan, &run->next.reach);
    if (session_check_command(&checked, error))
        visit->running = lasting_start(run->shared->box, &wanted, error);
    if (!visit->running)
        record_command(run, visit, run->was_blocked ? STATUS_NOT_EXECUTABLE : STATUS_NOT_CONFINED,
                       error);
    return visit->running;
}

bool session_wait(session *run, struct pollfd *watched, size_t count, fault *error)
{
    return lasting_wait(run->shared->box, watched, count, error);
}

bool session_record_visit(session *run, box_visit *visit, fault *error)
{
    const lasting_command *ended = visit->running;
    *error = ended->cause;
    record_command(run, visit, ended->status, ended->is_own_status ? NULL : error);
    return ended->is_own_status;
}

void session_leave(session *run, box_visit *visit)
{
    if (visit->running)
        lasting_leave(run->shared->box, visit->running);
    arena_free(&visit->pool);
    visit->running = NULL;
}

void session_stop_box(session *run)
{
    shared_box *shared = run->shared;
    if (!shared || shared->is_stopped)
        return;
    shared->last_counts = lasting_stop(shared->box);
    shared->is_stopped = true;
    git_loan_end(&shared->loan);
}

/* It adds a record only if something happened after the last command, or if none ran, since a trace
 * must have at least one. */
void session_close_box(session *run)
{
    shared_box *shared = run->shared;
    if (!shared)
        return;
    const char *earlier_reason = run->gave_up;
    session_stop_box(run);
    command_exit ending = take_stock(run, 0);
    if (shared->held_records.length || ending.unlisted || ending.memory_kills ||
        ending.new_files.count || (run->gave_up && !earlier_reason) || !run->commands)
        record(run, &(launch){.folder = run->agent->territory}, &ending);
    lasting_free(shared->box);
    buffer_free(&shared->held_records);
    memory_free(shared);
    run->shared = NULL;
}

/* Copies the command's streams until it ends. Returns false if the box must end first. */
static bool copy_streams(session *run, lasting_command *running, streams *copying, fault *error)
{
    struct pollfd watched[STREAM_WATCHES + 1];
    int lifeline = run->request.lifeline;
    while (!running->has_ended) {
        streams_watch(copying, watched);
        watched[STREAM_WATCHES] = (struct pollfd){lifeline ? lifeline : -1, POLLIN, 0};
        if (!session_wait(run, watched, COUNT_OF(watched), error))
            return false;
        if (watched[STREAM_WATCHES].revents || !streams_step(copying, watched)) {
            lasting_signal(running, SIGKILL);
            return fault_set(error, "the run was cancelled");
        }
    }
    return true;
}

static bool see_through(session *run, box_visit *visit, fault *error)
{
    lasting_command *running = visit->running;
    streams copying =
        streams_start(running->streams[0], running->streams[1], running->streams[2], -1);
    running->streams[0] = -1;
    if (!copy_streams(run, running, &copying, error)) {
        session_stop_box(run);
        running->is_own_status = false;
        running->cause = *error;
    }
    streams_finish(&copying);
    return session_record_visit(run, visit, error);
}

bool session_execute_in_box(session *run, box_command wanted, size_t seconds, int *status,
                            fault *error)
{
    *status = STATUS_NOT_CONFINED;
    if (!run->shared &&
        !(session_prepare(run, (box_command){0}, error) && session_open_box(run, error)))
        return false;
    if (run->change && !change_settle_folder(run, &wanted.folder, error))
        return false;
    box_visit visit = {wanted, seconds, .terminal = NULL};
    bool ok = session_visit(run, &visit, error) && see_through(run, &visit, error);
    *status = run->status;
    session_leave(run, &visit);
    if (run->shared->is_stopped)
        session_close_box(run);
    return ok;
}
