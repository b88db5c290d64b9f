#include "hook/permission.h"

#include "base/text.h"
#include "box/commands/command.h"
#include "box/zones/runtime.h"
#include "hook/clients.h"

#define HOLDS_THE_HOOK "Holds the settings of vetbox's hook (read-only)"

/* The agents' file tools expand a leading ~, as a shell would. */
static path_text spelt_in_full(const hook_call *self, const char *path)
{
    if (path[0] == '~' && (!path[1] || path[1] == '/'))
        return path_join(self->zones->home, path + (path[1] ? 2 : 1));
    return path[0] == '/' ? path_join("/", path + 1) : path_join(self->folder.text, path);
}

/* The kernel takes `link/..` for the folder above the link's target. The agents' tools strike out
 * both steps before they ask it. */
static path_text without_steps_back(const path_text *path)
{
    path_text result = {""};
    size_t length = 0;
    for (const char *at = path->text; *at == '/';) {
        span step = {at, 1 + strcspn(at + 1, "/")};
        at += step.length;
        if (span_is(step, "/..")) {
            result.text[length] = '\0';
            const char *slash = strrchr(result.text, '/');
            length = slash ? (size_t)(slash - result.text) : 0;
        } else if (!span_is(step, "/") && !span_is(step, "/.")) {
            memcpy(result.text + length, step.bytes, step.length);
            length += step.length;
        }
    }
    result.text[length ? length : 1] = '\0';
    result.text[0] = '/';
    return result;
}

static decision decide_path(const hook_call *self, const plan *reach, const char *written,
                            access_mode mode)
{
    path_text path = spelt_in_full(self, written);
    if (!path.text[0])
        return decision_refuse(ZONE_SYSTEM, "The path is too long");
    decision answer = access_check_path(reach, "/", path.text, mode);
    return answer.allowed && strstr(path.text, "/..")
               ? access_check_path(reach, "/", without_steps_back(&path).text, mode)
               : answer;
}

static void freeze(plan *reach, const char *folder, const char *name)
{
    path_text resolved;
    fault ignored;
    if (name && path_resolve(folder, name, NULL, &resolved, &ignored))
        plan_add(reach, ENTRY_FROZEN, resolved.text, HOLDS_THE_HOOK);
}

/* A command can remove or rename a client's whole folder, which a file tool cannot. Claude Code
 * keeps work trees in its own, and a command that starts there is at home. */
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
    const char *path; /* NULL for the command */
    access_mode mode;
    bool may_change; /* in a plan that has the runtime */
} ruling;

/* File tools get nothing from the runtime but its links, on the way to somewhere else. */
static bool may_runtime_open(const hook_call *self, const plan *reach, const ruling *refused)
{
    path_text resolved;
    fault ignored;
    return !path_resolve("/", spelt_in_full(self, refused->path).text, NULL, &resolved, &ignored) ||
           runtime_may_hide(resolved.text) ||
           access_check_path(reach, "/", resolved.text, refused->mode).allowed;
}

static bool allows_paths(const hook_call *self, const plan *reach, const name_list *paths,
                         access_mode mode, ruling *result)
{
    for (size_t i = 0; i < paths->count; i++) {
        *result =
            (ruling){decide_path(self, reach, paths->each[i], mode), paths->each[i], .mode = mode};
        if (!result->answer.allowed) {
            result->may_change = may_runtime_open(self, reach, result);
            return false;
        }
    }
    return true;
}

static void rule_by(const hook_call *self, const plan *reach, ruling *result)
{
    const tool_call *call = &self->call;
    if (!allows_paths(self, reach, &call->writes, ACCESS_WRITE, result) ||
        !allows_paths(self, reach, &call->reads, ACCESS_READ, result) || !call->command)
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

/* Whoever was refused a path needs to know where to go. */
static void add_refusal(const hook_call *self, const ruling *refused, buffer *out)
{
    enum { MOST_PATH_CHARACTERS = 400 };
    if (refused->path) {
        buffer_printf(out, "vetbox refused to %s ",
                      refused->mode == ACCESS_READ ? "read" : "write");
        text_add_escaped(out, text_prefix(span_of(refused->path), MOST_PATH_CHARACTERS));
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

/* Most calls stay in the project, and the quicker plan settles those. */
bool hook_call_check(const hook_call *self, buffer *refusal, fault *error)
{
    const tool_call *call = &self->call;
    ruling result = {0};
    if (!call->command && !call->writes.count && !call->reads.count)
        return true;
    if (!rule_with(plan_make_cautious, self, &result, error) ||
        (result.may_change && !rule_with(plan_make, self, &result, error)))
        return false;
    if (!result.answer.allowed)
        add_refusal(self, &result, refusal);
    return true;
}

static bool move_to(hook_call *self, const char *folder, fault *error)
{
    path_text written = spelt_in_full(self, folder);
    return (written.text[0] ? path_resolve("/", written.text, NULL, &self->folder, error)
                            : fault_set(error, "the path is too long")) ||
           fault_add_context(error, "cannot resolve %s", text_quote(span_of(folder)).text);
}

bool hook_call_read(hook_call *self, const hook_event *event, arena *pool, fault *error)
{
    return tool_call_read(event, pool, &self->call, error) && move_to(self, event->folder, error) &&
           (!self->call.command_folder || move_to(self, self->call.command_folder, error));
}

bool hook_call_writes(const hook_call *self, const char *resolved)
{
    for (size_t i = 0; i < self->call.writes.count; i++) {
        path_text written = spelt_in_full(self, self->call.writes.each[i]);
        path_text found;
        fault ignored;
        if (strcmp(without_steps_back(&written).text, resolved) == 0 ||
            (path_resolve("/", written.text, NULL, &found, &ignored) &&
             strcmp(found.text, resolved) == 0))
            return true;
    }
    return false;
}
