/* What the tools that take a document and a policy share: their arguments, and reading both. */
#pragma once

#include "gate/readers/flags.h"
#include "gate/validate/validate.h"
#include "mcp/tool.h"

extern const tool_param document_params[];

/* The policy may have failed to load, and the document to be read. */
typedef void (*document_handler)(const loaded_policy *loaded, submission work, tool_result *result);

/* Checks what the client gave for those parameters, and passes on what it names. */
bool document_call(mcp_scope *scope, const tool_argument *given, document_handler handle,
                   tool_result *result, fault *error);

/* Takes the document that a client gave as a path or as text. `*declared` is the output that it is,
 * or NULL. If this succeeds, the caller ends with input_free(). */
bool document_call_take(mcp_scope *scope, const char *path, span text, reading_flags flags,
                        input *document, const gated_output **declared, fault *error);

/* Reads a path that scope_resolve() allowed. The caller ends with input_free(). */
input document_call_read(input_role role, const char *written, const char *resolved);
