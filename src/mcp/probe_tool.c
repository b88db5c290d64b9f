/* The tool `probe`, which gives what `vetbox probe` prints, with a limit on the list. */
#include "mcp/tool.h"

#include "gate/probe/probe.h"
#include "gate/report/report.h"
#include "mcp/document_call.h"

static void probe(const loaded_policy *loaded, submission work, tool_result *result)
{
    probe_result found;
    fault error;
    result->is_error = !probe_document(loaded, work, false, &found, &error);
    if (result->is_error) {
        add_complaint(&result->text, input_label(found.at_fault), &error);
    } else {
        probe_add_text(&result->text, &found, LIMIT_LISTED_FINDINGS);
        probe_add_json(&result->structured, &found, LIMIT_LISTED_FINDINGS);
    }
    probe_result_free(&found);
}

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    return document_call(scope, given, probe, result, error);
}

const mcp_tool probe_tool = {
    .name = "probe",
    .description =
        "Shows what a policy cannot see. Takes a document that passes, damages a copy in "
        "one place at a time, and lists the damage that still passes. Give either path or text.",
    .params = document_params,
    .call = call,
};
