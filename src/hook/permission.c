#include "hook/permission.h"

#include "base/text.h"
#include "box/commands/command.h"
#include "box/zones/runtime.h"
#include "hook/clients.h"
#include "hook/patterns.h"

#define HOLDS_THE_HOOK "Holds the settings of vetbox's hook (read-only)"

static void freeze(plan *reach, const char *folder, const char *name)
{
    path_text resolved;
    fault ignored;
    if (name && path_resolve(folder, name, NULL, &resolved, &ignored))
        plan_add(reach, ENTRY_FROZEN, resolved.text, HOLDS_THE_HOOK);
}

/* Makes every client's settings in `base` read-only in the plan. For a command the client's whole
 * folder is too, since a command could remove or rename it. The exception is a command that starts
 * inside it, as in the work trees that Claude Code keeps there. */
static void freeze_settings_in(const hook_call *self, plan *reach, const char *base)
{
    for (const hook_client *client = hook_clients; client->name; client++) {
        path_text folder;
        fault ignored;
        if (!path_resolve(base, client->folder, NULL, &folder, &ignored))
            continue;
        freeze(reach, folder.text, client->settings);
        freeze(reach, folder.text, client->overrides);
        if (self->call.command && !path_is_within(self->folder.text, folder.text))
            plan_add(reach, ENTRY_FROZEN, folder.text, HOLDS_THE_HOOK);
    }
}

static void freeze_settings(const hook_call *self, plan *reach)
{
    const char *bases[] = {self->zones->project_root, self->agent->territory, self->zones->home};
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        if (i == 0 || strcmp(bases[i], bases[0]) != 0)
            freeze_settings_in(self, reach, bases[i]);
}

/* What was refused first, if anything was. */
typedef struct {
    decision answer;
    const char *written, *path; /* of a reading; both NULL for the command */
    access_mode mode;
    bool may_change; /* a plan that has the runtime might allow it */
} ruling;

/* True if the full plan might allow a path that the cautious one refused. For a file tool, the
 * runtime adds only links that lead somewhere else. */
static bool may_runtime_open(const plan *reach, const ruling *refused)
{
    path_text resolved;
    fault ignored;
    return !path_resolve("/", refused->path, NULL, &resolved, &ignored) ||
           runtime_may_hide(resolved.text) ||
           access_check_path(reach, "/", resolved.text, refused->mode).allowed;
}

static bool allows_paths(const plan *reach, const reading_list *readings, access_mode mode,
                         ruling *result)
{
    for (size_t i = 0; i < readings->paths.count; i++) {
        const char *path = readings->paths.each[i];
        decision answer = path[0] ? access_check_path(reach, "/", path, mode)
                                  : decision_refuse(ZONE_SYSTEM, "The path is too long");
        *result = (ruling){answer, readings->written.each[i], path, .mode = mode};
        if (!answer.allowed) {
            result->may_change = may_runtime_open(reach, result);
            return false;
        }
    }
    return true;
}

static void rule_by(const hook_call *self, const plan *reach, ruling *result)
{
    const tool_call *call = &self->call;
    if (!allows_paths(reach, &self->writes, ACCESS_WRITE, result) ||
        !allows_paths(reach, &self->reads, ACCESS_READ, result) || !call->command)
        return;
    decision answer = command_check_line(reach, self->folder.text, span_of(call->command));
    /* The runtime is for reading, so it adds nothing in a project that may be read anyway. */
    bool is_settled = answer.allowed || answer.is_blocked ||
                      (answer.where == ZONE_PROJECT && !self->agent->reads_only_listed);
    *result = (ruling){answer, .may_change = !is_settled};
}

typedef bool plan_maker(plan *, const sandbox *, const agent_settings *, fault *);

static bool rule_with(plan_maker *make, const hook_call *self, ruling *result, fault *error)
{
    plan reach;
    bool ok = make(&reach, self->zones, self->agent, error);
    if (ok && (self->call.command || self->call.writes.count))
        freeze_settings(self, &reach);
    ok = ok && (!reach.failed || fault_out_of_memory(error));
    if (ok)
        rule_by(self, &reach, result);
    plan_free(&reach);
    return ok;
}

enum { MOST_PATH_CHARACTERS = 400 };

/* Names the refused path as it was written. If another reading of it was refused, that is named
 * too, or the refusal would make no sense. */
static void add_refused_path(const hook_call *self, const ruling *refused, buffer *out)
{
    path_reader plain = {.home = self->zones->home, .folder = self->folder.text};
    text_add_escaped(out, text_prefix(span_of(refused->written), MOST_PATH_CHARACTERS));
    if (!refused->path[0] ||
        strcmp(refused->path, reading_as_shell(&plain, refused->written).text) == 0)
        return;
    buffer_add_string(out, ", which can mean ");
    text_add_escaped(out, text_prefix(span_of(refused->path), MOST_PATH_CHARACTERS));
}

/* Words the refusal. Unless the command is blocked, it names the territory, so that the agent knows
 * where it may work. */
static void add_refusal(const hook_call *self, const ruling *refused, buffer *out)
{
    if (refused->path) {
        buffer_printf(out, "vetbox refused to %s ",
                      refused->mode == ACCESS_READ ? "read" : "write");
        add_refused_path(self, refused, out);
    } else {
        buffer_add_string(out, "vetbox refused this command");
    }
    buffer_add_string(out, ": ");
    text_add_escaped(out, span_of(refused->answer.reason));
    buffer_printf(out, "  (zone %s)\n", zone_name(refused->answer.where));
    if (refused->answer.is_blocked)
        return;
    buffer_printf(out, "The territory of agent %s is ", self->agent->name);
    text_add_escaped(out, text_prefix(span_of(self->agent->territory), MOST_PATH_CHARACTERS));
    buffer_add_byte(out, '\n');
}

/* Most calls stay in the project, and the cautious plan, which is quicker to make, settles those.
 * The full plan is made only if it could change the answer. */
bool hook_call_check(const hook_call *self, buffer *refusal, fault *error)
{
    ruling result = {0};
    if (!self->call.command && !self->writes.paths.count && !self->reads.paths.count)
        return true;
    if (!rule_with(plan_make_cautious, self, &result, error) ||
        (result.may_change && !rule_with(plan_make, self, &result, error)))
        return false;
    if (!result.answer.allowed)
        add_refusal(self, &result, refusal);
    return true;
}

static bool move_to(hook_call *self, const char *written, const char *path, fault *error)
{
    return (path[0] ? path_resolve("/", path, NULL, &self->folder, error)
                    : fault_set(error, "the path is too long")) ||
           fault_add_context(error, "cannot resolve %s", text_quote(span_of(written)).text);
}

static bool find_folder(hook_call *self, const path_reader *in, const hook_event *event)
{
    const char *asked = self->call.command_folder;
    return move_to(self, event->folder, reading_as_shell(in, event->folder).text, in->error) &&
           (!asked || move_to(self, asked, reading_of_command_folder(in, asked).text, in->error));
}

static bool add_readings(const path_reader *in, const name_list *written, reading_list *found)
{
    bool ok = true;
    for (size_t i = 0; ok && i < written->count; i++)
        ok = readings_add(in, written->each[i], found);
    return ok;
}

/* Each pattern may start at each reading of its folder. */
static bool add_patterns(hook_call *self, const path_reader *in)
{
    const tool_call *call = &self->call;
    reading_list folders = {0};
    bool ok = !call->patterns.count || readings_add(in, call->pattern_folder, &folders);
    for (size_t i = 0; ok && i < folders.paths.count; i++) {
        path_reader from = *in;
        from.folder = folders.paths.each[i];
        ok = from.folder[0] || fault_set(in->error, "the path is too long");
        for (size_t k = 0; ok && k < call->patterns.count; k++)
            ok = patterns_add(&from, call->patterns.each[k], call->opens_matches, &self->reads);
    }
    return ok;
}

/* Refuses an edit for which Gemini CLI would search for the file. The search covers folders of
 * which the hook is not told, so its result cannot be judged. */
static bool check_needs_no_search(const tool_call *call, const path_reader *in)
{
    return !call->searches_if_absent || !reading_is_searched_for(in, call->writes.each[0]) ||
           fault_set(in->error,
                     "there is no %s in this folder, and the tool would edit a file of that name "
                     "in another; give the whole path",
                     text_quote(span_of(call->writes.each[0])).text);
}

bool hook_call_read(hook_call *self, const hook_event *event, arena *pool, fault *error)
{
    const tool_call *call = &self->call;
    if (!tool_call_read(event, pool, &self->call, error))
        return false;
    path_reader in = {call->dialect, self->zones->home, self->folder.text, pool, error};
    return find_folder(self, &in, event) && add_readings(&in, &call->writes, &self->writes) &&
           add_readings(&in, &call->reads, &self->reads) && add_patterns(self, &in) &&
           (event->point != BEFORE_TOOL || check_needs_no_search(call, &in));
}

bool hook_call_writes(const hook_call *self, const char *resolved)
{
    for (size_t i = 0; i < self->writes.paths.count; i++) {
        const char *path = self->writes.paths.each[i];
        path_text found;
        fault ignored;
        if (strcmp(path, resolved) == 0 ||
            (path_resolve("/", path, NULL, &found, &ignored) && strcmp(found.text, resolved) == 0))
            return true;
    }
    return false;
}
