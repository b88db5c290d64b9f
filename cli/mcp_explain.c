/* The MCP tool `explain`, which runs that subcommand with its output held in memory. */
#include "mcp_tools.h"

#include "command.h"

static const tool_param params[] = {
    {"policy", "The policy.", .kind = TOOL_POLICY, .required = true},
    {0},
};

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    (void)error;
    const char *policy_path = given[0].text.bytes;
    console held = {.out.descriptor = OUTPUT_IN_MEMORY,
                    .err.descriptor = OUTPUT_IN_MEMORY,
                    .known = scope->setting->known,
                    .environment = scope->setting->environment};
    result->is_error =
        explain_command.run(&(arguments){.operands = &policy_path, .operand_count = 1}, &held) !=
        EXIT_PASS;
    result->text = result->is_error ? held.err.pending : held.out.pending;
    output_free(result->is_error ? &held.out : &held.err);
    return true;
}

const mcp_tool explain_tool = {
    .name = "explain",
    .description = "Lists every rule of a policy, and what each demands of a document.",
    .params = params,
    .call = call,
};
