/* The tool `brief`, which gives what `vetbox brief` prints. */
#include "mcp/tool.h"

#include "base/suggest.h"
#include "gate/brief/brief.h"
#include "gate/report/report.h"
#include "mcp/document_call.h"

enum { POLICY, PATH, FORMAT };

static const tool_param params[] = {
    [POLICY] = {"policy", "The policy.", .kind = TOOL_POLICY},
    [PATH] = {"path", "In place of a policy: a declared output, which need not exist yet.",
              .kind = TOOL_STRING},
    [FORMAT] = {"format", "text (the default), schema or strict-schema.", .kind = TOOL_STRING},
    {0},
};

static const char *choose_policy(mcp_scope *scope, const tool_argument *given, fault *error)
{
    path_text resolved;
    if (given[POLICY].text.bytes)
        return given[POLICY].text.bytes;
    if (given[PATH].text.bytes && !scope_resolve(scope, given[PATH].text.bytes, &resolved, error))
        return NULL;
    const gated_output *declared =
        given[PATH].text.bytes ? scope_find_output(scope, resolved.text) : NULL;
    if (!declared)
        fault_set(error, "give a policy, or the path of a declared output");
    return declared ? declared->policy.resolved : NULL;
}

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    size_t format = BRIEF_TEXT;
    const char *path = choose_policy(scope, given, error);
    if (!path ||
        (given[FORMAT].text.bytes &&
         !choice_find("format", brief_format_at, given[FORMAT].text.bytes, &format, error)))
        return false;
    loaded_policy loaded;
    bool ok = loaded_policy_start(&loaded, policy_input(path), scope->setting->known);
    if (!ok)
        *error = loaded.error;
    ok = ok && brief_add(&result->text, &loaded.rules, (brief_format)format,
                         loaded_policy_settle_date(&loaded, (moment){0}), error);
    result->is_error = !ok;
    if (!ok)
        add_complaint(&result->text, input_label(&loaded.source), error);
    loaded_policy_free(&loaded);
    return true;
}

const mcp_tool brief_tool = {
    .name = "brief",
    .description =
        "Call this before you write a document. Gives the shape that its policy expects, "
        "each rule in words, and an example; or a JSON Schema.",
    .params = params,
    .call = call,
};
