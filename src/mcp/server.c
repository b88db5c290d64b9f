#include "mcp/server.h"

#include "base/system/file.h"
#include "base/text.h"
#include "formats/json_reader.h"
#include "formats/json_writer.h"

enum { CHUNK_BYTES = 64 << 10 };

/* Where a request's id is not known, JSON-RPC gives null. The protocol's schema has never allowed
 * that, and from this revision on it says to leave the id out. */
static bool expects_null_id(const mcp_server *server)
{
    return server->agreed_revision && strcmp(server->agreed_revision, "2025-11-25") < 0;
}

static void add_opening(const mcp_server *server, buffer *out, const value *id)
{
    buffer_add_string(out, "{\"jsonrpc\":\"2.0\"");
    if (value_is(id, VALUE_TEXT)) {
        buffer_add_string(out, ",\"id\":");
        json_add_safe_text(out, value_span(id));
    } else if (value_is(id, VALUE_NUMBER) || expects_null_id(server)) {
        buffer_add_string(out, ",\"id\":");
        buffer_add(out, value_is(id, VALUE_NUMBER) ? value_span(id) : SPAN("null"));
    }
}

static void add_error(const mcp_server *server, buffer *out, const value *id,
                      const rpc_error *error)
{
    add_opening(server, out, id);
    buffer_printf(out, ",\"error\":{\"code\":%d,\"message\":", (int)error->code);
    json_add_safe_text(out, span_of(error->cause.message));
    if (error->data.length && !error->data.failed) {
        buffer_add_string(out, ",\"data\":");
        buffer_add(out, buffer_span(&error->data));
    }
    buffer_add_string(out, "}}");
}

static bool check_request(const value *message, rpc_error *error)
{
    const value *id = value_get(message, SPAN("id"));
    if (message->kind != VALUE_OBJECT)
        return rpc_fail(error, RPC_INVALID_REQUEST, "a request must be an object");
    if (!value_is_text(value_get(message, SPAN("jsonrpc")), "2.0"))
        return rpc_fail(error, RPC_INVALID_REQUEST, "jsonrpc must be \"2.0\"");
    if (id && id->kind != VALUE_TEXT && id->kind != VALUE_NUMBER)
        return rpc_fail(error, RPC_INVALID_REQUEST, "id must be text or a number");
    return value_is(value_get(message, SPAN("method")), VALUE_TEXT) ||
           rpc_fail(error, RPC_INVALID_REQUEST, "method must be text");
}

static bool call(mcp_server *server, const value *message, buffer *result, rpc_error *error)
{
    const value *params = value_get(message, SPAN("params"));
    if (!value_is_absent_or_null(params) && params->kind != VALUE_OBJECT)
        return rpc_fail(error, RPC_INVALID_PARAMS, "params must be an object");
    return methods_call(server, value_span(value_get(message, SPAN("method"))), params, result,
                        error) &&
           (!result->failed || rpc_fail(error, RPC_INTERNAL_ERROR, OUT_OF_MEMORY));
}

/* True for a response, which gets no answer, since two sides could go on answering each other for
 * ever. */
static bool is_response(const value *message)
{
    return !value_get(message, SPAN("method")) &&
           (value_get(message, SPAN("result")) || value_get(message, SPAN("error")));
}

/* Adds the answer to one message. A notification gets none, and none asks anything of this
 * server. */
static void answer_message(mcp_server *server, const value *message, buffer *out)
{
    const value *id = value_get(message, SPAN("id"));
    rpc_error error = {.code = RPC_INTERNAL_ERROR};
    buffer result = {0};
    bool is_request = check_request(message, &error);
    if (is_response(message) || (is_request && !id))
        return;
    if (is_request && call(server, message, &result, &error)) {
        add_opening(server, out, id);
        buffer_add_string(out, ",\"result\":");
        buffer_add(out, buffer_span(&result));
        buffer_add_byte(out, '}');
    } else {
        add_error(server, out, id, &error);
    }
    buffer_free(&result);
    buffer_free(&error.data);
}

static bool answer_batch(mcp_server *server, const value *batch, output *out)
{
    size_t answered = 0;
    for (size_t i = 0; i < value_length(batch); i++) {
        output_flush_if_full(out);
        size_t start = out->pending.length;
        buffer_add_byte(&out->pending, answered ? ',' : '[');
        answer_message(server, value_item(batch, i), &out->pending);
        if (out->pending.length > start + 1)
            answered++;
        else
            out->pending.length = start;
    }
    buffer_add_string(&out->pending, answered ? "]" : "");
    return answered;
}

typedef struct {
    buffer text;
    bool is_too_long;
} request_line;

static bool parse_line(request_line *line, arena *pool, value *message, rpc_error *error)
{
    if (line->is_too_long)
        return rpc_fail(error, RPC_INVALID_REQUEST, "a request is larger than the limit of %d MiB",
                        LIMIT_MESSAGE_BYTES >> 20);
    span source = {buffer_string(&line->text), line->text.length};
    if (line->text.failed)
        return rpc_fail(error, RPC_INTERNAL_ERROR, OUT_OF_MEMORY);
    error->code = RPC_PARSE_ERROR;
    return json_read(source, LIMIT_DEPTH, pool, message, &error->cause);
}

static void answer_line(mcp_server *server, request_line *line, output *out)
{
    if (!line->is_too_long && !line->text.failed && text_is_blank(buffer_span(&line->text)))
        return;
    arena pool = {0};
    value message = {0};
    rpc_error error = {.code = RPC_INTERNAL_ERROR};
    bool has_answer = false;
    if (!parse_line(line, &pool, &message, &error))
        add_error(server, &out->pending, NULL, &error);
    else if (message.kind == VALUE_LIST && value_length(&message) && methods_allow_batches(server))
        has_answer = answer_batch(server, &message, out);
    else
        answer_message(server, &message, &out->pending);
    if (has_answer || out->pending.length)
        buffer_add_byte(&out->pending, '\n');
    output_flush(out);
    arena_free(&pool);
}

static void take_chunk(mcp_server *server, span rest, request_line *line, output *out)
{
    while (rest.length && !out->failure) {
        const char *end = memchr(rest.bytes, '\n', rest.length);
        span part = end ? span_between(rest.bytes, end) : rest;
        line->is_too_long |= line->text.length + part.length > LIMIT_MESSAGE_BYTES;
        if (!line->is_too_long)
            buffer_add(&line->text, part);
        if (!end)
            return;
        answer_line(server, line, out);
        buffer_clear(&line->text);
        line->text.failed = line->is_too_long = false;
        rest = span_between(end + 1, rest.bytes + rest.length);
    }
}

bool server_serve(mcp_server *server, int source, output *out, fault *error)
{
    request_line line = {0};
    buffer chunk = {0};
    ptrdiff_t count = 0;
    buffer_reserve(&line.text, CHUNK_BYTES);
    while (!out->failure && (count = file_read_some(source, &chunk, CHUNK_BYTES)) > 0) {
        take_chunk(server, buffer_span(&chunk), &line, out);
        buffer_clear(&chunk);
    }
    bool ok = count >= 0 || fault_from_errno(error, "cannot read standard input");
    if (count == 0)
        answer_line(server, &line, out);
    buffer_free(&line.text);
    buffer_free(&chunk);
    return ok;
}
