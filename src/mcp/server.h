/* This folder is the server of the Model Context Protocol. Start at server_serve() below.
 *
 * server.c reads JSON-RPC 2.0, one message to a line, and answers requests one at a time, in their
 * order. methods.h has the protocol's methods, tool.h says what a tool is, and scope.h what a
 * client may name. Each *_tool*.c has tools, which share document_call.h. The tools explain and run
 * are in cli/, and capture.h serves the second. */
#pragma once

#include "base/system/output.h"
#include "mcp/methods.h"

/* Serves until the descriptor `source` ends, however bad a request is. Returns false if that cannot
 * be read. A failure to write also ends it, and is left in `out`. */
bool server_serve(mcp_server *server, int source, output *out, fault *error);
