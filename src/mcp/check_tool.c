/* The tool `check`, which answers as `vetbox check` does for the server's agent. */
#include "mcp/tool.h"

#include "run/question.h"

static const tool_param params[] = {
    [ASK_WRITE] = {"write", "A path that you want to write.", .kind = TOOL_STRING},
    [ASK_READ] = {"read", "A path that you want to read.", .kind = TOOL_STRING},
    [ASK_COMMAND] = {"command", "A shell line that you want to run.", .kind = TOOL_STRING},
    {0},
};

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    size_t asked = 0;
    question_kind kind = ASK_WRITE;
    for (question_kind each = ASK_WRITE; each <= ASK_COMMAND; each++)
        if (given[each].text.bytes) {
            asked++;
            kind = each;
        }
    if (asked != 1)
        return fault_set(error, "give one of read, write and command");
    decision answer;
    if (!question_ask(&scope->zones, scope->agent->name, kind, given[kind].text.bytes, &answer,
                      error))
        return false;
    question_add_answer(&result->text, &answer, false);
    question_add_answer(&result->structured, &answer, true);
    return true;
}

const mcp_tool check_tool = {
    .name = "check",
    .description = "Says whether you may read a path, write a path or run a shell line, and why. "
                   "It does none of them. Give exactly one argument.",
    .params = params,
    .needs_agent = true,
    .call = call,
};
