/* Opening and closing a session. All that can be refused is refused here, before the agent has
 * spent any time or money. */
#include "run/session.h"

#include "base/system/file.h"
#include "run/config.h"
#include "run/release.h"
#include "run/session_change.h"

static bool resolve(session *run, const char *path, const char **resolved, fault *error)
{
    buffer links = {0};
    bool ok = !path || sandbox_resolve(run->setting.zones, run->setting.current.text, path, &links,
                                       &run->pool, resolved, error);
    buffer_free(&links);
    return ok;
}

static bool check_trace_spares(const sandbox *zones, trace_destination where, fault *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < zones->frozen.count; i++)
        ok = trace_destination_spares(where, zones->frozen.each[i], error);
    for (const agent_settings *agent = zones->agents; agent < zones->agents + zones->agent_count;
         agent++)
        for (const gated_output *each = agent->outputs;
             ok && each && each < agent->outputs + agent->output_count; each++)
            ok = trace_destination_spares(where, each->file.resolved, error) &&
                 (!each->release.resolved ||
                  trace_destination_spares(where, each->release.resolved, error));
    return ok;
}

static bool is_in_trace_folder(const session *run)
{
    return agent_judged_count(run->agent) > 0 || run->request.always_keeps_trace;
}

static bool settle_paths(session *run, fault *error)
{
    launch_setting *setting = &run->setting;
    const run_request *request = &run->request;
    if (request->trace && strcmp(request->trace, "-") == 0)
        return fault_set(error, "--trace needs the name of a file");
    if (request->signing_key && !request->trace && !is_in_trace_folder(run))
        return fault_set(error, "--sign signs a trace, and a run with no outputs keeps none; add "
                                "--trace FILE");
    if (!config_current_folder(&setting->current, error) ||
        !resolve(run, request->trace, &setting->trace, error) ||
        !resolve(run, request->signing_key, &setting->signing_key, error))
        return false;
    trace_destination where = {.file = setting->trace};
    return check_trace_spares(setting->zones, where, error) &&
           (!setting->signing_key || trace_destination_spares(where, setting->signing_key, error));
}

static bool start_signer(session *run, fault *error)
{
    const sandbox *zones = run->setting.zones;
    return !run->setting.signing_key ||
           (signer_start(&run->signer, run->setting.signing_key, zones->environment,
                         &(program_filter){sandbox_is_beyond_agents, zones}, error) &&
            signer_try(&run->signer, error));
}

static bool load_policies(session *run, fault *error)
{
    const agent_settings *agent = run->agent;
    run->drafts = arena_zeroed(&run->pool, agent_judged_count(agent), sizeof *run->drafts);
    if (!run->drafts)
        return fault_out_of_memory(error);
    for (size_t i = 0; i < agent_judged_count(agent); i++)
        if (!draft_start(&run->drafts[i], agent_judged_at(agent, i), run->request.known, error) ||
            !release_check(agent_judged_at(agent, i), error))
            return false;
    for (size_t i = 0; i < agent->output_count; i++)
        draft_add_brief(&run->brief, &run->drafts[i]);
    if (agent->change)
        change_add_brief(&run->brief, agent->change, &run->drafts[agent->output_count]);
    return !run->brief.failed || fault_out_of_memory(error);
}

/* Sets `folder` to where the run's trace is stored, or to NULL if it is not. A configuration with
 * no outputs names no such folder. The usual one is then made here, since a plan hides it only once
 * it exists. */
static bool find_trace_folder(session *run, const char **folder, fault *error)
{
    const sandbox *zones = run->setting.zones;
    *folder = is_in_trace_folder(run) ? zones->traces : NULL;
    if (*folder || !is_in_trace_folder(run))
        return true;
    return resolve(run, path_join(zones->project_root, OWN_FOLDER "/traces").text, folder, error) &&
           lock_make_ignored_folder(path_parent(*folder).text, error) &&
           (file_make_folders(*folder, error) || fault_add_context(error, "%s", *folder));
}

static bool start_trace(session *run, fault *error)
{
    trace_destination where = {
        .file = run->setting.trace,
        .signer = run->setting.signing_key ? &run->signer : NULL,
        .is_durable = agent_judged_count(run->agent) > 0,
    };
    if (!find_trace_folder(run, &where.folder, error))
        return false;
    run->has_trace = where.file || where.folder;
    trace_header header = {.is_run = true, .plugins = run->request.known->plugins};
    return !run->has_trace || trace_open(&run->trace, where, &header, error);
}

/* Makes the folder of the index of runs, which the first plan hides only if it exists, and sweeps
 * it for runs that were killed. */
static void open_journal(session *run)
{
    path_text folder;
    fault ignored;
    if (journal_folder(run->setting.zones, true, &folder, &ignored) && run->request.can_warn)
        journal_sweep(run->setting.zones, &run->pool, &run->left_behind);
}

/* Takes the lock and opens the trace. That is done early, so that an earlier run's trace at the
 * same path is removed whatever fails later. */
static bool claim_files(session *run, fault *error)
{
    if (run->request.is_dry)
        return true;
    open_journal(run);
    return (!agent_judged_count(run->agent) ||
            lock_take(&run->lock, run->setting.zones, run->agent, error)) &&
           start_trace(run, error);
}

bool session_open(session *run, const sandbox *zones, const agent_settings *agent,
                  const run_request *request, fault *error)
{
    *run = (session){
        .agent = agent,
        .request = *request,
        .setting = {.zones = zones, .agent = agent, .is_dry = request->is_dry},
        .next.reach = {.zones = zones, .agent = agent},
        .outcome = run_outcome_unjudged(agent_judged_count(agent)),
    };
    if (!settle_paths(run, error) || !claim_files(run, error) || !start_signer(run, error) ||
        !load_policies(run, error) || (agent->change && !change_open(run, error)) ||
        !session_prepare(run, request->first, error))
        return false;
    for (size_t i = 0; i < agent->output_count; i++)
        draft_remember_earlier(&run->drafts[i]);
    return true;
}

void session_close(session *run)
{
    journal_end(&run->entry, &run->next.reach,
                (journal_ending){run->status, run->commands, verdict_name(run->outcome.result),
                                 run->kept_trace});
    if (run->has_trace)
        trace_close(&run->trace);
    if (run->change)
        change_close(run->change);
    lock_release(&run->lock);
    for (size_t i = 0; run->drafts && i < agent_judged_count(run->agent); i++)
        draft_free(&run->drafts[i]);
    launch_free(&run->next);
    buffer_free(&run->brief);
    buffer_free(&run->feedback);
    arena_free(&run->pool);
}
