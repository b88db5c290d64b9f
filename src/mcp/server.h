/* JSON-RPC 2.0, one message to a line. Requests are answered one at a time, in their order. */
#pragma once

#include "base/system/output.h"
#include "mcp/methods.h"

/* Serves until `source` ends, however bad a request is. Returns false if it cannot be read. If
 * `out` cannot be written, that remembers it. */
bool server_serve(mcp_server *server, int source, output *out, fault *error);
