#include "run/session_verify.h"

#include "base/pieces.h"
#include "box/zones/places.h"
#include "run/session_command.h"

#include <sys/stat.h>

/* The box of one command. It must not move, since its parts point to one another. */
typedef struct {
    agent_settings settings;
    project_view view;
    launch start;
} fresh_box;

static project_view start_view(const session *run, const verify_settings *command)
{
    return (project_view){.top = run->change->space.users.top,
                          .revealed = command->reveal,
                          .withheld = run->agent->write_access};
}

/* Plans the box of a verifying command, which has none of the agent's variables, home or network.
 * All that it writes is thrown away, so it may write the whole project, as the build of a workspace
 * does. */
static bool plan_box(const session *run, const verify_settings *command, bool is_dry,
                     fresh_box *box, fault *error)
{
    const agent_settings *agent = run->agent;
    launch_setting setting = run->setting;
    box->settings = (agent_settings){
        .name = agent->name,
        .territory = agent->reads_only_listed ? agent->territory : setting.zones->project_root,
        .read_access = agent->read_access,
        .reads_only_listed = agent->reads_only_listed,
        .has_host_network = command->has_host_network,
        .hosts = command->hosts,
        .limits = run->change->verify_limits,
        .attempts = 1,
    };
    setting.agent = &box->settings;
    setting.view = &box->view;
    setting.is_dry = is_dry;
    box_command wanted = {command->command_line, command->command.each, .folder = agent->territory};
    return launch_make(&box->start, &setting, wanted, error);
}

static void free_box(fresh_box *box)
{
    launch_free(&box->start);
    views_free(&box->view);
}

static bool check_revealed(const name_list *paths, fault *error)
{
    struct stat status;
    for (size_t i = 0; i < paths->count; i++)
        if (lstat(paths->each[i], &status) != 0)
            return fault_set(error, "reveal names %s, which does not exist", paths->each[i]);
    return true;
}

bool verify_check_commands(session *run, fault *error)
{
    const change_settings *settings = run->agent->change;
    bool ok = true;
    for (size_t i = 0; ok && i < settings->verify_count; i++) {
        const verify_settings *command = &settings->verify[i];
        fresh_box box = {.view = start_view(run, command)};
        ok =
            (check_revealed(&command->reveal, error) && plan_box(run, command, true, &box, error) &&
             launch_check_command(&box.start, error)) ||
            fault_add_context(error, "verify %s", command->name);
        free_box(&box);
    }
    return ok;
}

bool verify_check_machine(session *run, fault *error)
{
    const change_settings *settings = run->agent->change;
    if (!settings->verify_count)
        return true;
    agent_settings nobody = {.name = run->agent->name, .territory = run->agent->territory};
    project_view view = {0};
    plan reach = {.zones = run->setting.zones, .agent = &nobody, .view = &view};
    box_ending ending;
    bool ok = views_make_trial(&run->change->space, &view, error) &&
              box_run(&(box_job){.reach = &reach, .folder = "/"}, &ending, error);
    views_free(&view);
    return ok;
}

/* True for a status of vetbox's own that is the change's doing: its tests hang, or their program is
 * gone. */
static bool is_a_result(int status)
{
    return status == STATUS_TIME_LIMIT || status == STATUS_NOT_EXECUTABLE ||
           status == STATUS_NOT_FOUND;
}

static bool run_in(session *run, fresh_box *box, verification *each, trial *result, fault *error)
{
    const run_observer *observer = &run->request.observer;
    session_command wanted = {
        .start = &box->start,
        .verify = each->command,
        .is_on_base = result == &each->before,
        .outbox = {trial_read_report, result},
        .transcript = &result->transcript,
    };
    if (observer->verifying)
        observer->verifying(run, observer->context, each->command->name, wanted.is_on_base);
    session_record_plan(run, &box->start);
    if (!session_confine(run, wanted, &result->status, error)) {
        if (!is_a_result(result->status))
            return false;
        buffer_printf(&result->transcript, "\n%s\n", error->message);
    }
    if (result->transcript.failed || result->cause.kind == FAULT_OUT_OF_MEMORY)
        return fault_out_of_memory(error);
    result->has_run = !run->was_interrupted;
    return result->has_run || fault_set(error, "it was interrupted, so nothing was judged");
}

static bool run_trial(session *run, const tracked_files *files, verification *each, trial *result,
                      int *status, fault *error)
{
    change_run *change = run->change;
    fresh_box box = {.view = start_view(run, each->command)};
    trial_free(result);
    bool ok = views_make_fresh(&change->space, &change->boxed_git, files, &box.view, error) &&
              plan_box(run, each->command, false, &box, error) &&
              run_in(run, &box, each, result, error);
    free_box(&box);
    if (run->was_interrupted && result->status)
        *status = result->status;
    return ok || fault_add_context(error, "verify %s", each->command->name);
}

static bool try_on_change(session *run, int *status, fault *error)
{
    change_run *change = run->change;
    workspace *space = &change->space;
    const gathered_change *gathered = &change->gathered;
    tracked_files files = {0};
    bool ok =
        tracked_list(&files, space->git, gathered->tree, space->users.top, space->reach, error) &&
        checkout_update(&space->clean, gathered->git, &files, error);
    for (size_t i = 0; ok && i < run->agent->change->verify_count; i++) {
        verification *each = &change->verifications[i];
        ok = run_trial(run, &files, each, &each->after, status, error);
    }
    tracked_free(&files);
    return ok;
}

/* Decides whether to run the command on the base too. That is needed once if it reported tests, to
 * compare them. It is also needed if it reported none but some file of the base names the report's
 * variable, since the change may have silenced a script that asks for a report. The base is
 * searched as the clean checkout plus the diff, which is far quicker than git's objects. */
static bool needs_base(const change_run *change, const verification *each, bool *is_needed,
                       fault *error)
{
    span diff = buffer_span(&change->gathered.diff);
    *is_needed = !each->before.has_run && each->after.report == REPORT_READ;
    if (each->before.has_run || each->after.report != REPORT_ABSENT || each->after.status != 0 ||
        verification_names_report(each))
        return true;
    git_setting git = change->space.git;
    git.folder = change->space.clean.folder;
    *is_needed = span_holds(diff, SPAN(JUNIT_VARIABLE));
    return *is_needed ||
           git_ask(git, GIT_WORDS("grep", "--quiet", "--fixed-strings", JUNIT_VARIABLE), SPAN(""),
                   NULL, is_needed, error);
}

static bool try_on_base(session *run, int *status, fault *error)
{
    change_run *change = run->change;
    workspace *space = &change->space;
    bool is_at_base = false;
    for (size_t i = 0; i < run->agent->change->verify_count; i++) {
        verification *each = &change->verifications[i];
        bool is_needed;
        if (!needs_base(change, each, &is_needed, error))
            return false;
        if (!is_needed)
            continue;
        if ((!is_at_base && !checkout_update(&space->clean, space->git, &space->base, error)) ||
            !run_trial(run, &space->base, each, &each->before, status, error))
            return false;
        is_at_base = true;
    }
    return true;
}

bool verify_all(session *run, int *status, fault *error)
{
    int failure = STATUS_NOT_CONFINED;
    /* An agent that ended well after a signal is judged like any other. */
    bool was_interrupted_before = run->was_interrupted;
    run->was_interrupted = false;
    bool ok = !run->agent->change->verify_count ||
              (try_on_change(run, &failure, error) && try_on_base(run, &failure, error));
    run->was_interrupted |= was_interrupted_before;
    if (!ok)
        *status = failure;
    return ok;
}
