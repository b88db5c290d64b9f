/* Loading the zones of a project, and answering questions about them. Nothing here confines. */
#include "api/sandbox.h"

#include "api/handles.h"
#include "base/environment.h"
#include "base/memory.h"
#include "box/zones/access.h"
#include "run/config.h"
#include "run/question.h"

#include <stdio.h>

_Static_assert((int)VETBOX_ZONE_PROJECT == ZONE_PROJECT &&
                   (int)VETBOX_ZONE_FRAMEWORK == ZONE_FRAMEWORK,
               "public and internal values are converted by a cast");

struct vetbox_sandbox {
    sandbox zones;
    arena pool;
    name_list environment; /* a copy, so that a later setenv() cannot pull it away */
};

/* The list starts with an entry that names no variable, so that it exists even if the environment
 * is empty. */
static bool copy_environment(vetbox_sandbox *handle)
{
    bool ok = names_add(&handle->environment, &handle->pool, "=");
    for (char **each = environ; ok && each && *each; each++)
        ok = names_add(&handle->environment, &handle->pool,
                       arena_string(&handle->pool, span_of(*each)));
    return ok;
}

static vetbox_sandbox *load(bool (*read)(sandbox *, const char *, char *const *, fault *),
                            const char *source, vetbox_error *error)
{
    vetbox_sandbox *handle = memory_alloc(sizeof *handle);
    if (!handle)
        return api_refuse(error, OUT_OF_MEMORY);
    *handle = (vetbox_sandbox){0};
    fault cause;
    const char *kept = source ? arena_string(&handle->pool, span_of(source)) : NULL;
    if ((kept || !source) && copy_environment(handle)
            ? read(&handle->zones, kept, (char *const *)handle->environment.each, &cause)
            : fault_out_of_memory(&cause))
        return handle;
    api_fail(error, handle->zones.config_path, &cause);
    vetbox_sandbox_free(handle);
    return NULL;
}

vetbox_sandbox *vetbox_sandbox_load(const char *path, vetbox_error *error)
{
    return load(config_load, path, error);
}

vetbox_sandbox *vetbox_sandbox_parse(const char *json, vetbox_error *error)
{
    return json ? load(config_from_json, json, error) : api_refuse(error, "there are no settings");
}

vetbox_sandbox *sandbox_of_ground(const char *path, vetbox_error *error)
{
    return load(config_load_ground, path, error);
}

const char *vetbox_sandbox_get_territory(const vetbox_sandbox *handle, const char *name)
{
    fault ignored;
    const agent_settings *agent =
        handle && name ? sandbox_find_agent(&handle->zones, name, &ignored) : NULL;
    return agent ? agent->territory : NULL;
}

bool vetbox_sandbox_is_beyond_agents(const vetbox_sandbox *handle, const char *path)
{
    return handle && path && path[0] == '/' && sandbox_is_beyond_agents(&handle->zones, path);
}

static bool publish(decision answer, vetbox_decision *result)
{
    if (result) {
        *result = (vetbox_decision){.allowed = answer.allowed, .zone = (vetbox_zone)answer.where};
        snprintf(result->reason, sizeof result->reason, "%s", answer.reason);
    }
    return answer.allowed;
}

static decision ask(const vetbox_sandbox *handle, const char *agent, question_kind kind,
                    const char *subject)
{
    decision answer;
    fault cause;
    if (!handle || !agent || !subject)
        return decision_refuse(ZONE_SYSTEM, "Cannot decide: an argument is NULL");
    if (!question_ask(&handle->zones, agent, kind, subject, &answer, &cause))
        return decision_refuse(ZONE_SYSTEM, "Cannot decide: %s", cause.message);
    return answer;
}

bool vetbox_sandbox_check_path(const vetbox_sandbox *handle, const char *agent, const char *path,
                               vetbox_access access, vetbox_decision *result)
{
    if (access != VETBOX_ACCESS_READ && access != VETBOX_ACCESS_WRITE)
        return publish(decision_refuse(ZONE_SYSTEM, "Unknown access mode"), result);
    return publish(ask(handle, agent, access == VETBOX_ACCESS_READ ? ASK_READ : ASK_WRITE, path),
                   result);
}

bool vetbox_sandbox_check_command(const vetbox_sandbox *handle, const char *agent, const char *line,
                                  vetbox_decision *result)
{
    return publish(ask(handle, agent, ASK_COMMAND, line), result);
}

void vetbox_sandbox_free(vetbox_sandbox *handle)
{
    if (!handle)
        return;
    sandbox_free(&handle->zones);
    arena_free(&handle->pool);
    memory_free(handle);
}
