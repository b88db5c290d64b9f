/* What a tool is. Its schema, and the check of a call's arguments, come from one table. */
#pragma once

#include "mcp/scope.h"

typedef enum {
    TOOL_STRING, /* a string with no NUL */
    TOOL_POLICY, /* the name of one of the scope's policies */
    TOOL_DOCUMENT,
    TOOL_NAMED_TEXTS, /* an object, from names to texts such as paths */
    TOOL_COUNT,
    TOOL_SWITCH,
} tool_param_kind;

/* One parameter of a tool. A list of these ends with {0}. */
typedef struct {
    const char *name;
    const char *description;
    tool_param_kind kind;
    bool required;
} tool_param;

/* The value that a call gives for one parameter. It is zeroed if there is none. */
typedef struct {
    span text;          /* followed by a NUL; for a policy, what policy_input() takes */
    size_t number;      /* a count, or 1 for a switch that is on */
    const value *named; /* the object of TOOL_NAMED_TEXTS */
} tool_argument;

enum { MOST_TOOL_PARAMS = 11 };

typedef struct {
    buffer text;       /* for the model */
    buffer structured; /* a JSON object, or empty */
    bool is_error;     /* it could not be evaluated; a failing verdict is no error */
} tool_result;

typedef struct {
    const char *name;
    const char *description;
    const tool_param *params;
    bool needs_agent;
    bool can_change_files;
    /* Returning false makes the result an error, whose text is the fault. */
    bool (*call)(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error);
} mcp_tool;

extern const mcp_tool validate_tool;
extern const mcp_tool brief_tool;
extern const mcp_tool probe_tool;
extern const mcp_tool schedule_tool;
extern const mcp_tool compare_tool;
extern const mcp_tool check_tool;

/* Adds the JSON object that `tools/list` has for it. */
void tool_add_listing(buffer *out, const mcp_tool *tool, const mcp_scope *scope);

/* Checks a call's `arguments`, which are an object or NULL, and fills one place of `given` for each
 * parameter. */
bool tool_read_arguments(const mcp_tool *tool, mcp_scope *scope, const value *arguments,
                         tool_argument *given, fault *error);
