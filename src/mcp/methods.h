/* The methods of the Model Context Protocol that a server of tools has. */
#pragma once

#include "mcp/tool.h"

typedef struct {
    mcp_setting setting;
    const mcp_tool *const *tools; /* ends with NULL */
    const char *agreed_revision;  /* of the protocol, from the handshake; NULL before one */
} mcp_server;

typedef enum {
    RPC_INTERNAL_ERROR = -32603,
    RPC_INVALID_PARAMS = -32602,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_REQUEST = -32600,
    RPC_PARSE_ERROR = -32700,
    RPC_UNSUPPORTED_REVISION = -32022,
} rpc_code;

typedef struct {
    rpc_code code;
    fault cause;
    buffer data; /* JSON, or empty */
} rpc_error;

/* Fills `error`, and returns false. */
bool rpc_fail(rpc_error *error, rpc_code code, const char *format, ...) PRINTF_LIKE(3);

/* Carries out one request, and adds its result object to `out`. `params` is an object, or NULL. */
bool methods_call(mcp_server *server, span method, const value *params, buffer *out,
                  rpc_error *error);

/* True if the agreed revision of the protocol is the one that allows a list of requests. */
bool methods_allow_batches(const mcp_server *server);
