/* The tools `schedule` and `compare`, which give what those commands print, with a limit on each
 * list. */
#include "mcp/tool.h"

#include "gate/readers/flags.h"
#include "gate/report/report.h"
#include "gate/review/fill.h"
#include "gate/review/review.h"
#include "mcp/document_call.h"

enum { PATH, PROJECT, BASELINE, BASELINE_PROJECT };
enum { FILL = PROJECT + 1, TEXT };

static const tool_param schedule_params[] = {
    [PATH] = {"path", "The file: XER, P6's XML or MS Project's XML; or with fill, a draft.",
              .kind = TOOL_STRING},
    [PROJECT] = {"project", "The one project to read, of a file with several.",
                 .kind = TOOL_STRING},
    [FILL] = {"fill", "Give a draft back with the dates that its logic gives.",
              .kind = TOOL_SWITCH},
    [TEXT] = {"text", "With fill, in place of a path: the draft, written out in a string.",
              .kind = TOOL_DOCUMENT},
    {0},
};

static const tool_param compare_params[] = {
    [PATH] = {"path", "The later update.", TOOL_STRING, true},
    [PROJECT] = {"project", "The one project to read of it.", .kind = TOOL_STRING},
    [BASELINE] = {"baseline", "The earlier update.", TOOL_STRING, true},
    [BASELINE_PROJECT] = {"baseline_project", "The one project to read of that.",
                          .kind = TOOL_STRING},
    {0},
};

static void answer(const input *baseline, const input *document, tool_result *result)
{
    review done = {0};
    fault error;
    result->is_error = baseline ? !review_changes(&done, baseline, document, NULL, &error)
                                : !review_schedule(&done, document, &error);
    if (result->is_error) {
        add_complaint(&result->text, input_label(done.at_fault), &error);
    } else {
        review_add_text(&result->text, &done, LIMIT_LISTED_FINDINGS);
        review_add_json(&result->structured, &done, LIMIT_LISTED_FINDINGS);
    }
    review_free(&done);
}

static bool call_with(mcp_scope *scope, const char *path, const char *baseline_path,
                      reading_flags flags, tool_result *result, fault *error)
{
    path_text resolved;
    path_text baseline_resolved;
    if (!reading_flags_check(flags, error) || !scope_resolve(scope, path, &resolved, error) ||
        (baseline_path && !scope_resolve(scope, baseline_path, &baseline_resolved, error)))
        return false;
    input document = document_call_read(ROLE_DOCUMENT, path, resolved.text);
    input baseline = {0};
    if (baseline_path)
        baseline = document_call_read(ROLE_BASELINE, baseline_path, baseline_resolved.text);
    input_apply_flags(&document, flags);
    answer(baseline_path ? &baseline : NULL, &document, result);
    input_free(&document);
    input_free(&baseline);
    return true;
}

/* A declared output is held to its own policy, which may allow more keys. */
static bool call_fill(mcp_scope *scope, const tool_argument *given, tool_result *result,
                      fault *error)
{
    const gated_output *declared;
    input draft;
    if (!document_call_take(scope, given[PATH].text.bytes, given[TEXT].text, (reading_flags){0},
                            &draft, &declared, error))
        return false;
    loaded_policy contract;
    filled_draft done = {0};
    loaded_policy_start(&contract, policy_input(declared ? declared->policy.resolved : FILL_POLICY),
                        scope->setting->known);
    result->is_error = !fill_draft(&done, &contract, &draft, error);
    if (result->is_error)
        add_complaint(&result->text, input_label(done.at_fault), error);
    else
        buffer_add(&result->text, buffer_span(&done.text));
    buffer_add(&result->text, buffer_span(&done.feedback));
    filled_draft_free(&done);
    loaded_policy_free(&contract);
    input_free(&draft);
    return true;
}

static bool call_schedule(mcp_scope *scope, const tool_argument *given, tool_result *result,
                          fault *error)
{
    if (given[FILL].number)
        return call_fill(scope, given, result, error);
    if (!given[PATH].text.bytes || given[TEXT].text.bytes)
        return fault_set(error, "path is missing; text goes only with fill");
    return call_with(scope, given[PATH].text.bytes, NULL,
                     (reading_flags){.project = given[PROJECT].text.bytes}, result, error);
}

static bool call_compare(mcp_scope *scope, const tool_argument *given, tool_result *result,
                         fault *error)
{
    reading_flags flags = {.project = given[PROJECT].text.bytes,
                           .baseline_project = given[BASELINE_PROJECT].text.bytes};
    return call_with(scope, given[PATH].text.bytes, given[BASELINE].text.bytes, flags, result,
                     error);
}

const mcp_tool schedule_tool = {
    .name = "schedule",
    .description =
        "Recomputes a P6 or MS Project schedule. Gives its finish, its longest path, and "
        "each task whose stored dates or floats differ, first causes first. With fill, it "
        "works out the dates of a draft in the shape of " FILL_POLICY ".",
    .params = schedule_params,
    .call = call_schedule,
};

const mcp_tool compare_tool = {
    .name = "compare",
    .description = "Lists what changed between two updates of a schedule, and splits the move of "
                   "the finish into progress and revision.",
    .params = compare_params,
    .call = call_compare,
};
