/* Checks and auditors that a C program brings. */
#include "api/handles.h"

#include "base/memory.h"
#include "base/system/file.h"
#include "gate/policy/builtins.h"

struct vetbox_call {
    buffer *message;
    plugin_memo *memo;
    audit *auditing; /* NULL in a check */
    bool gives_up;
    bool is_misused;
};

typedef struct {
    check_spec spec;
    vetbox_check function;
    void *data;
} added_check;

typedef struct {
    auditor_spec spec;
    vetbox_auditor function;
    void *data;
} added_auditor;

vetbox_registry *vetbox_registry_new(void)
{
    registry *known = memory_alloc(sizeof *known);
    if (known)
        *known = registry_extending(&builtin_registry);
    return known;
}

void vetbox_registry_free(vetbox_registry *known)
{
    if (known)
        registry_free(known);
    memory_free(known);
}

static bool conclude(bool ok, const fault *cause, vetbox_error *error)
{
    return ok || api_fail(error, NULL, cause);
}

bool vetbox_registry_add_plugin(vetbox_registry *known, const char *name, const char *file,
                                vetbox_error *error)
{
    if (!known)
        return api_refuse(error, "there is no registry");
    buffer code = {0};
    fault cause;
    bool ok = !file || file_read_all(file, LIMIT_DOCUMENT_BYTES, &code) == FILE_READ ||
              fault_from_errno(&cause, "cannot read the plugin's file");
    digest sha256 = digest_of(buffer_span(&code));
    buffer_free(&code);
    return conclude(ok && registry_add_plugin(known, name, file ? sha256.hex : NULL, &cause),
                    &cause, error);
}

bool vetbox_registry_declare_plugin(vetbox_registry *known, const char *name, const char *sha256,
                                    bool is_traced, vetbox_error *error)
{
    if (!known)
        return api_refuse(error, "there is no registry");
    known->has_untraced_plugin |= !is_traced;
    fault cause;
    return !is_traced || conclude(registry_add_plugin(known, name, sha256, &cause), &cause, error);
}

void vetbox_registry_await_plugins(vetbox_registry *known)
{
    if (known)
        known->awaits_plugins = true;
}

/* Checks and auditors may be added only after their plugin is named. A trace that named none would
 * look forged to anyone who replays it without this code. */
static bool can_add(const registry *known, vetbox_error *error)
{
    return known->plugins.count || known->has_untraced_plugin ||
           api_refuse(error, "call vetbox_registry_add_plugin() first");
}

static const char *keep(registry *known, const char *text)
{
    return arena_string(&known->pool, span_of(text));
}

static outcome run_check(const value *node, const param *params, check_context *context)
{
    const added_check *added = (const added_check *)context->spec;
    vetbox_call call = {.message = context->message, .memo = context->for_plugins};
    vetbox_outcome result = added->function(api_value(node), api_value(params->given),
                                            api_value(context->root), &call, added->data);
    context->give_up = call.gives_up && result == VETBOX_OUTCOME_ERROR;
    return call.is_misused ? check_error(context, NULL, " (only an auditor can add findings)")
                           : (outcome)result;
}

bool vetbox_registry_add_check(vetbox_registry *known, const char *name, vetbox_check function,
                               void *data, vetbox_error *error)
{
    if (!known || !name || !function)
        return api_refuse(error, "an argument is NULL");
    if (!can_add(known, error))
        return false;
    added_check *added = arena_alloc(&known->pool, sizeof *added);
    if (added)
        *added = (added_check){{.name = keep(known, name), .run = run_check}, function, data};
    if (!added || !added->spec.name)
        return api_refuse(error, OUT_OF_MEMORY);
    fault cause;
    return conclude(registry_add_check(known, &added->spec, &cause), &cause, error);
}

static bool run_auditor(const value *root, const param *params, audit *context)
{
    const added_auditor *added = (const added_auditor *)context->spec;
    vetbox_call call = {
        .message = &context->work, .memo = &context->stream->for_plugins, .auditing = context};
    if (!added->function(api_value(root), api_value(params->given), &call, added->data))
        audit_fail(context, "%s", call.message->length ? buffer_string(call.message) : "it failed");
    return true;
}

bool vetbox_registry_add_auditor(vetbox_registry *known, const char *name, const char *domain,
                                 vetbox_auditor function, void *data, vetbox_error *error)
{
    if (!known || !name || !domain || !function)
        return api_refuse(error, "an argument is NULL");
    if (!can_add(known, error))
        return false;
    added_auditor *added = arena_alloc(&known->pool, sizeof *added);
    auditor_spec spec = {
        .name = keep(known, name), .domain = keep(known, domain), .run = run_auditor};
    if (!added || !spec.name || !spec.domain)
        return api_refuse(error, OUT_OF_MEMORY);
    *added = (added_auditor){spec, function, data};
    fault cause;
    return conclude(registry_add_auditor(known, &added->spec, &cause), &cause, error);
}

static vetbox_text sized(const char *text)
{
    return (vetbox_text){text, text ? strlen(text) : 0};
}

static span span_of_sized(vetbox_text text)
{
    return (span){text.bytes, text.bytes ? text.length : 0};
}

void vetbox_call_set_sized_message(vetbox_call *call, vetbox_text message)
{
    buffer_clear(call->message);
    if (message.bytes)
        text_add_valid(call->message, span_of_sized(message));
}

void vetbox_call_set_message(vetbox_call *call, const char *message)
{
    vetbox_call_set_sized_message(call, sized(message));
}

void vetbox_call_give_up(vetbox_call *call)
{
    call->gives_up = true;
}

void *vetbox_call_get_memo(const vetbox_call *call)
{
    return call->memo->kept;
}

void vetbox_call_set_memo(vetbox_call *call, void *memo, void (*release)(void *memo))
{
    plugin_memo_release(call->memo);
    *call->memo = (plugin_memo){memo, release};
}

void vetbox_call_add_sized_finding(vetbox_call *call, vetbox_text rule_id, vetbox_severity severity,
                                   vetbox_outcome result, vetbox_text path, vetbox_text message)
{
    finding item = {
        .result = (outcome)result,
        .severity = (severity_level)severity,
        .rule_id = span_of_sized(rule_id),
        .path = span_of_sized(path),
        .message = span_of_sized(message),
    };
    call->is_misused |= !call->auditing;
    if (call->auditing)
        audit_emit(call->auditing, &item);
}

void vetbox_call_add_finding(vetbox_call *call, const char *rule_id, vetbox_severity severity,
                             vetbox_outcome result, const char *path, const char *message)
{
    vetbox_call_add_sized_finding(call, sized(rule_id), severity, result, sized(path),
                                  sized(message));
}
