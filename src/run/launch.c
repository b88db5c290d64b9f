#include "run/launch.h"

#include "base/system/signature.h"
#include "box/commands/command.h"
#include "box/kernel/box.h"
#include "box/zones/hidden.h"
#include "box/zones/layout.h"
#include "box/zones/runtime.h"
#include "box/zones/surroundings.h"
#include "run/journal.h"

#include <unistd.h>

/* A line is given to bash if there is one, since the command check reads it as bash would. */
bool launch_choose_command(launch *start, const launch_setting *setting, box_command wanted,
                           arena *pool)
{
    name_list words = {0};
    bool ok = !wanted.line ||
              (names_add(&words, pool, access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh") &&
               names_add(&words, pool, "-c") && names_add(&words, pool, wanted.line));
    start->line = wanted.line;
    start->words = wanted.line ? words.each : wanted.words;
    start->subject = wanted.subject;
    start->access = wanted.access;
    start->folder =
        wanted.folder ? wanted.folder : plan_start_folder(&start->reach, setting->current.text);
    return ok;
}

/* The trace may lie in the territory. Its folder is then pinned, or the agent could swap it for a
 * link and have the supervisor write somewhere else. */
static bool protect_trace(plan *reach, const char *trace, fault *error)
{
    if (reach->zones->mode != MODE_FULL && plan_covering(reach, ENTRY_WRITE, trace))
        return fault_set(
            error,
            "mode \"landlock\" cannot protect a trace that the agent can write; put it elsewhere");
    plan_add(reach, ENTRY_FROZEN, trace, "The trace (read-only)");
    plan_add(reach, ENTRY_FROZEN, signature_of(trace).text, "The trace's signature (read-only)");
    /* An earlier trace at that path holds its policy and documents. */
    if (reach->zones->mode == MODE_FULL)
        plan_add(reach, ENTRY_HIDDEN, trace, "The trace");
    plan_add(reach, ENTRY_PINNED, path_parent(trace).text, "Holds the trace");
    return true;
}

/* Given a public key, ssh-keygen also looks for the private one beside it. */
static void hide_signing_key(plan *reach, const char *key)
{
    plan_add(reach, ENTRY_HIDDEN, key, "The signing key");
    path_text private_key = path_join("/", key);
    char *suffix = strrchr(private_key.text, '.');
    if (suffix && strcmp(suffix, ".pub") == 0) {
        *suffix = '\0';
        plan_add(reach, ENTRY_HIDDEN, private_key.text, "The signing key");
    }
}

/* The supervisor reads an output and quotes it in the feedback, so it must be the agent's own. */
static bool check_outputs_are_writable(const plan *reach, fault *error)
{
    for (size_t i = 0; i < reach->agent->output_count; i++) {
        const char *file = reach->agent->outputs[i].file.resolved;
        if (plan_covering(reach, ENTRY_HIDDEN, file) || plan_covering(reach, ENTRY_FROZEN, file) ||
            hidden_matches(reach->zones, file))
            return fault_set(
                error, "the output %s is hidden or read-only, so the agent cannot write it", file);
    }
    return true;
}

bool launch_protect_own_files(plan *reach, const launch_setting *setting, fault *error)
{
    if (setting->signing_key)
        hide_signing_key(reach, setting->signing_key);
    return !setting->trace || protect_trace(reach, setting->trace, error);
}

/* Plans the doors, and fails if a variable that is passed in holds a secret's key. */
static bool check_doors(launch *start, fault *error)
{
    plan *reach = &start->reach;
    for (size_t i = 0; i < start->variables.count; i++) {
        const char *name = start->variables.each[i];
        const char *text = sandbox_variable(reach->zones, name);
        const char *key = text ? secrets_find_key_in(reach->zones, reach->agent, text) : NULL;
        if (key)
            return fault_set(error, "%s would carry the key of %s into the box; do not pass it on",
                             name, key);
    }
    return doors_plan(reach->zones, reach->agent, &reach->pool, &start->doors, error);
}

bool launch_make(launch *start, const launch_setting *setting, box_command wanted, fault *error)
{
    *start = (launch){0};
    plan *reach = &start->reach;
    if (!plan_make_in_view(reach, setting->zones, setting->agent, setting->view, error) ||
        (!setting->is_dry && !layout_make_folders(reach, error)) ||
        !launch_protect_own_files(reach, setting, error))
        return false;
    journal_hide(reach);
    reach->failed |= !launch_choose_command(start, setting, wanted, &reach->pool);
    if (start->words)
        runtime_add_program(reach, start->folder, start->words[0]);
    return check_outputs_are_writable(reach, error) && layout_finish(reach, error) &&
           ((surroundings_passed_names(reach, &reach->pool, &start->variables) &&
             box_find_gaps(reach, &reach->pool, &start->gaps)) ||
            fault_out_of_memory(error)) &&
           check_doors(start, error) && box_check_whole_limits(&setting->agent->limits, error);
}

bool launch_check_command(const launch *start, fault *error)
{
    if (!start->words)
        return true;
    for (const char *const *word = start->words; *word; word++) {
        const char *key = secrets_find_key_in(start->reach.zones, start->reach.agent, *word);
        if (key)
            return fault_set(error,
                             "the command holds the key of %s, which must stay outside; put the "
                             "line in single quotes, so that your shell does not fill it in",
                             key);
    }
    decision answer = start->line
                          ? command_check_line(&start->reach, start->folder, span_of(start->line))
                          : command_check_words(&start->reach, start->folder, start->words);
    return !answer.is_blocked || fault_set(error, "%s", answer.reason);
}

void launch_free(launch *start)
{
    plan_free(&start->reach);
}
