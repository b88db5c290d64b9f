#include "run/session_change.h"

#include "base/text.h"
#include "gate/readers/readers.h"
#include "gate/report/feedback.h"
#include "run/change/landing.h"
#include "run/change/scripts.h"
#include "run/session_verify.h"

static bool list_verifications(session *run, fault *error)
{
    change_run *change = run->change;
    const change_settings *settings = run->agent->change;
    change->verifications =
        arena_zeroed(&run->pool, settings->verify_count, sizeof *change->verifications);
    if (!change->verifications)
        return fault_out_of_memory(error);
    change->verification_count = settings->verify_count;
    change->verify_limits = run->agent->limits;
    for (size_t i = 0; i < settings->verify_count; i++) {
        change->verifications[i].command = &settings->verify[i];
        if (!scripts_find(&settings->verify[i], &run->pool, &change->verifications[i].scripts))
            return fault_out_of_memory(error);
    }
    return true;
}

/* The agent writes its outputs into the copy, like all else. */
static bool find_outputs_in_copy(session *run, fault *error)
{
    for (size_t i = 0; i < run->agent->output_count; i++) {
        gated_output *moved = arena_alloc(&run->pool, sizeof *moved);
        if (!moved)
            return fault_out_of_memory(error);
        *moved = run->agent->outputs[i];
        path_text kept = views_path_in_copy(&run->change->space, moved->file.resolved);
        moved->file.resolved = arena_string(&run->pool, span_of(kept.text));
        if (!moved->file.resolved)
            return fault_out_of_memory(error);
        run->drafts[i].spec = moved;
    }
    return true;
}

static bool make_copy(session *run, fault *error)
{
    change_run *change = run->change;
    return workspace_fill(&change->space, error) &&
           boxed_git_prepare(&change->space, &change->boxed_git, error) &&
           views_make_agents(&change->space, &change->boxed_git, &change->view, error) &&
           find_outputs_in_copy(run, error) && verify_check_machine(run, error);
}

bool change_open(session *run, fault *error)
{
    change_run *change = arena_zeroed(&run->pool, 1, sizeof *change);
    run->change = change;
    if (!change)
        return fault_out_of_memory(error);
    if (!plan_make_cautious(&change->reach, run->setting.zones, run->agent, error) ||
        !launch_protect_own_files(&change->reach, &run->setting, error) ||
        (change->reach.failed && !fault_out_of_memory(error)) ||
        !workspace_open(&change->space, &change->reach, error))
        return false;
    change->view.top = change->space.users.top;
    run->setting.view = &change->view;
    return list_verifications(run, error) && verify_check_commands(run, error) &&
           (run->request.is_dry || make_copy(run, error));
}

void change_add_brief(buffer *out, const change_settings *settings, const draft *judged)
{
    buffer_printf(out,
                  "%sYou work in a private copy. When you stop, what you changed in your "
                  "territory is checked against a policy, and committed if it passes. Files that "
                  "git ignores are no part of it.\n",
                  out->length ? "\n" : "");
    for (const verify_settings *each = settings->verify;
         each < settings->verify + settings->verify_count; each++) {
        buffer_printf(out, "The command %s must then succeed in a fresh copy",
                      text_quote(span_of(each->name)).text);
        if (each->command_line && !each->reveal.count)
            buffer_printf(out, ": %s\n", each->command_line);
        else
            buffer_add_string(out, ".\n");
    }
    buffer_add_byte(out, '\n');
    draft_add_demands(out, judged);
    buffer_add_string(out, WAY_OUT);
}

bool change_settle_folder(const session *run, const char **folder, fault *error)
{
    const char *territory = run->agent->territory;
    const char *wanted = *folder ? *folder : run->setting.current.text;
    if (run->request.is_dry)
        return true;
    if (path_is_within(wanted, territory) && views_copy_has_folder(&run->change->space, wanted))
        return true;
    if (*folder)
        return fault_set(error, "cwd must be a folder of the private copy, unlike %s", wanted);
    *folder = territory;
    return true;
}

bool change_ready_for_agent(session *run, fault *error)
{
    change_run *change = run->change;
    change->has_unseen_work = true;
    return views_renew_agents(&change->space, &change->view, error);
}

static void gather(change_run *change)
{
    gathered_free(&change->gathered);
    change->cause = (fault){0};
    change->is_gathered = gather_change(&change->space, &change->gathered, &change->cause);
    change->has_unseen_work = false;
}

bool change_verify(session *run, int *status, fault *error)
{
    change_run *change = run->change;
    gather(change);
    if (change->is_gathered)
        return verify_all(run, status, error);
    if (change->cause.kind != FAULT_OUT_OF_MEMORY)
        return true;
    *status = STATUS_NOT_CONFINED;
    return fault_out_of_memory(error);
}

static input make_document(const change_run *change, const draft *judged, bool for_agent)
{
    span name = span_of(judged->spec->file.written);
    buffer text = {0};
    if (change->is_gathered)
        results_add_document(&text, &change->space, &change->gathered, change->verifications,
                             for_agent);
    input document =
        change->is_gathered && !text.failed
            ? input_from_buffer(ROLE_DOCUMENT, name, &text)
            : input_unreadable(ROLE_DOCUMENT, name,
                               span_of(text.failed ? OUT_OF_MEMORY : change->cause.message));
    buffer_free(&text);
    document.format = input_format_named(SPAN("change"));
    return document;
}

static bool has_hidden_tests(const change_run *change)
{
    for (size_t i = 0; i < change->verification_count; i++)
        if (change->verifications[i].command->reveal.count)
            return true;
    return false;
}

/* Any policy may name a test in a finding, so the agent hears what the policy says of a document
 * from which the hidden tests are left out. */
static void keep_hidden_tests_out_of_feedback(const change_run *change, draft *judged)
{
    input whole = judged->document;
    validation done;
    judged->document = make_document(change, judged, true);
    bool lacked_memory = judged->feedback.failed;
    buffer_free(&judged->feedback);
    judged->feedback = draft_report(judged, &feedback_report_format, NULL, &done);
    judged->feedback.failed |= lacked_memory;
    if (done.result == VERDICT_PASS && judged->done.result != VERDICT_PASS) {
        buffer_clear(&judged->feedback);
        buffer_add_string(&judged->feedback, "The change did not pass, because of its effect on "
                                             "tests that are hidden from you.\n");
    }
    validation_free(&done);
    input_free(&judged->document);
    judged->document = whole;
}

void change_judge(session *run, draft *judged)
{
    const change_run *change = run->change;
    draft_judge_input(judged, make_document(change, judged, false), &run->trace);
    if (!change->is_gathered) {
        buffer_clear(&judged->feedback);
        buffer_add_string(&judged->feedback, "Nothing could be judged: ");
        text_add_escaped(&judged->feedback, span_of(change->cause.message));
        buffer_add_string(&judged->feedback, ".\n");
        return;
    }
    if (has_hidden_tests(change))
        keep_hidden_tests_out_of_feedback(change, judged);
    for (size_t i = 0; judged->done.result != VERDICT_PASS && i < change->verification_count; i++)
        results_add_feedback(&judged->feedback, &change->verifications[i]);
}

void change_keep_unjudged(session *run)
{
    if (run->change->has_unseen_work)
        gather(run->change);
}

bool change_prepare_landing(session *run, fault *error)
{
    return landing_prepare(&run->change->space, &run->change->gathered, error);
}

bool change_land(session *run, fault *error)
{
    return landing_commit(&run->change->space, &run->change->gathered, run->trace.links.last.hex,
                          &run->commit, error);
}

void change_close(change_run *change)
{
    /* After further work, the list of strays could lead through a link that the agent made. */
    if (!change->has_unseen_work)
        gathered_discard_strays(&change->space, &change->gathered);
    gathered_free(&change->gathered);
    for (size_t i = 0; i < change->verification_count; i++) {
        trial_free(&change->verifications[i].after);
        trial_free(&change->verifications[i].before);
    }
    views_free(&change->view);
    workspace_close(&change->space);
    plan_free(&change->reach);
}
