/* What the tools that take a document and a policy share: their arguments, and reading both. */
#pragma once

#include "gate/readers/flags.h"
#include "gate/validate/validate.h"
#include "mcp/tool.h"

extern const tool_param document_params[];

/* What a tool does with them. The policy may have failed to load, and the document may be
 * unreadable. */
typedef void (*document_handler)(const loaded_policy *loaded, submission work, tool_result *result);

/* Reads the policy, the document and the grounds that the arguments name, and calls `handle`. */
bool document_call(mcp_scope *scope, const tool_argument *given, document_handler handle,
                   tool_result *result, fault *error);

/* Reads the document that a client gave as a path or as text. It sets `*declared` to the output at
 * that path, or to NULL. If this succeeds, the caller ends with input_free(). */
bool document_call_take(mcp_scope *scope, const char *path, span text, reading_flags flags,
                        input *document, const gated_output **declared, fault *error);

/* Reads a path that scope_resolve() allowed. The caller ends with input_free(). */
input document_call_read(input_role role, const char *written, const char *resolved);
