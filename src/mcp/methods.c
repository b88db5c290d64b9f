/* With the protocol's older revisions, client and server agree on one in a handshake. With the
 * newest, each request names it. This server speaks both ways. */
#include "mcp/methods.h"

#include "formats/json_member.h"
#include "formats/json_writer.h"
#include "gate/report/report.h"
#include "model/show.h"

#define STATELESS_REVISION "2026-07-28"
#define REVISION_WITH_BATCHES "2025-03-26"
#define META(name) "io.modelcontextprotocol/" name

#define SERVER_INFO "{\"name\":\"vetbox\",\"version\":\"" VETBOX_VERSION "\"}"
#define INTRODUCTION                                                                               \
    "\"capabilities\":{\"tools\":{}},\"instructions\":\"Before you draft a document, call "        \
    "explain to learn its policy. Then call validate, and fix what it lists until it passes.\""

/* A client must not cache the list of tools, since their schemas name the policies, which change
 * with the configuration. */
#define NOT_TO_BE_CACHED "\"ttlMs\":0,\"cacheScope\":\"private\""

/* Newest first. */
static const char *const handshake_revisions[] = {"2025-11-25", "2025-06-18", REVISION_WITH_BATCHES,
                                                  "2024-11-05"};

typedef struct {
    mcp_server *server;
    const value *params;
    bool is_stateless;
    buffer *out; /* for the members of the result */
    rpc_error *error;
} request;

bool rpc_fail(rpc_error *error, rpc_code code, const char *format, ...)
{
    error->code = code;
    va_list values;
    va_start(values, format);
    fault_vat(&error->cause, (position){0}, format, values);
    va_end(values);
    return false;
}

static const char *find_handshake_revision(span name)
{
    for (size_t i = 0; i < COUNT_OF(handshake_revisions); i++)
        if (span_is(name, handshake_revisions[i]))
            return handshake_revisions[i];
    return NULL;
}

static void add_revisions(buffer *out)
{
    buffer_add_string(out, "[\"" STATELESS_REVISION "\"");
    for (size_t i = 0; i < COUNT_OF(handshake_revisions); i++)
        buffer_printf(out, ",\"%s\"", handshake_revisions[i]);
    buffer_add_byte(out, ']');
}

static bool read_text(const request *asked, const char *key, span *text)
{
    asked->error->code = RPC_INVALID_PARAMS;
    return member_text(asked->params, key, text, &asked->error->cause);
}

static bool initialize(const request *asked)
{
    span wanted;
    if (!read_text(asked, "protocolVersion", &wanted))
        return false;
    const char *known = find_handshake_revision(wanted);
    asked->server->agreed_revision = known ? known : handshake_revisions[0];
    buffer_printf(asked->out, "\"protocolVersion\":\"%s\",\"serverInfo\":%s,%s",
                  asked->server->agreed_revision, SERVER_INFO, INTRODUCTION);
    return true;
}

static bool discover(const request *asked)
{
    buffer_add_string(asked->out, "\"supportedVersions\":");
    add_revisions(asked->out);
    buffer_add_string(asked->out, "," INTRODUCTION "," NOT_TO_BE_CACHED);
    return true;
}

static bool ping(const request *asked)
{
    (void)asked;
    return true;
}

static bool is_offered(const mcp_server *server, const mcp_tool *tool)
{
    return !tool->needs_agent || server->setting.agent_name;
}

static bool list_tools(const request *asked)
{
    if (member_is_given(asked->params, "cursor"))
        return rpc_fail(asked->error, RPC_INVALID_PARAMS, "the tools are all on the first page");
    mcp_scope scope;
    asked->error->code = RPC_INTERNAL_ERROR;
    bool ok = scope_open(&scope, &asked->server->setting, &asked->error->cause);
    const char *before = "\"tools\":[";
    for (const mcp_tool *const *tool = asked->server->tools; ok && *tool; tool++)
        if (is_offered(asked->server, *tool)) {
            buffer_add_string(asked->out, before);
            tool_add_listing(asked->out, *tool, &scope);
            before = ",";
        }
    buffer_add_string(asked->out, asked->is_stateless ? "]," NOT_TO_BE_CACHED : "]");
    scope_close(&scope);
    return ok;
}

/* Wrong arguments are told in the result, where the model can see them and try again. */
static void use_tool(const request *asked, const mcp_tool *tool, const value *arguments,
                     tool_result *result)
{
    mcp_scope scope;
    tool_argument given[MOST_TOOL_PARAMS];
    fault cause;
    bool is_open = scope_open(&scope, &asked->server->setting, &cause);
    if (!is_open || !tool_read_arguments(tool, &scope, arguments, given, &cause) ||
        !tool->call(&scope, given, result, &cause)) {
        result->is_error = true;
        buffer_clear(&result->structured);
        add_complaint(&result->text, is_open ? NULL : scope.zones.config_path, &cause);
    }
    scope_close(&scope);
}

static void add_tool_result(buffer *out, const tool_result *result)
{
    buffer_add_string(out, "\"content\":[{\"type\":\"text\",\"text\":");
    json_add_safe_text(out, buffer_span(&result->text));
    buffer_printf(out, "}],\"isError\":%s", result->is_error ? "true" : "false");
    if (result->structured.length) {
        buffer_add_string(out, ",\"structuredContent\":");
        buffer_add(out, buffer_span(&result->structured));
    }
    out->failed |= result->text.failed || result->structured.failed;
}

static bool call_tool(const request *asked)
{
    span name;
    if (!read_text(asked, "name", &name))
        return false;
    const mcp_tool *const *tool = asked->server->tools;
    while (*tool && !span_is(name, (*tool)->name))
        tool++;
    if (!*tool || !is_offered(asked->server, *tool))
        return rpc_fail(asked->error, RPC_INVALID_PARAMS, "there is no tool %s%s",
                        text_quote(name).text,
                        *tool ? ", since the server was started with no AGENT" : "");
    const value *arguments = value_get(asked->params, SPAN("arguments"));
    if (!value_is_absent_or_null(arguments) && arguments->kind != VALUE_OBJECT)
        return rpc_fail(asked->error, RPC_INVALID_PARAMS, "arguments must be an object, not %s",
                        value_kind_name(arguments));
    tool_result result = {0};
    use_tool(asked, *tool, value_is(arguments, VALUE_OBJECT) ? arguments : NULL, &result);
    add_tool_result(asked->out, &result);
    buffer_free(&result.text);
    buffer_free(&result.structured);
    return true;
}

static bool check_revision(const value *named, rpc_error *error)
{
    if (named && named->kind != VALUE_TEXT)
        return rpc_fail(error, RPC_INVALID_PARAMS, META("protocolVersion") " must be text");
    if (!named || value_is_text(named, STATELESS_REVISION) ||
        find_handshake_revision(value_span(named)))
        return true;
    buffer_add_string(&error->data, "{\"supported\":");
    add_revisions(&error->data);
    buffer_add_string(&error->data, ",\"requested\":");
    json_add_safe_text(&error->data, value_span(named));
    buffer_add_byte(&error->data, '}');
    return rpc_fail(error, RPC_UNSUPPORTED_REVISION, "unsupported protocol version %s",
                    value_show(named).text);
}

static bool add_result(const request *asked, bool (*answer)(const request *))
{
    buffer_add_byte(asked->out, '{');
    size_t start = asked->out->length;
    bool ok = answer(asked);
    if (asked->is_stateless)
        buffer_printf(asked->out, "%s\"resultType\":\"complete\",\"_meta\":{\"%s\":%s}",
                      asked->out->length > start ? "," : "", META("serverInfo"), SERVER_INFO);
    buffer_add_byte(asked->out, '}');
    return ok;
}

bool methods_call(mcp_server *server, span method, const value *params, buffer *out,
                  rpc_error *error)
{
    static const struct {
        const char *name;
        bool (*answer)(const request *asked);
    } methods[] = {
        {"initialize", initialize}, {"server/discover", discover}, {"ping", ping},
        {"tools/list", list_tools}, {"tools/call", call_tool},
    };
    const value *named = value_get(value_get(params, SPAN("_meta")), SPAN(META("protocolVersion")));
    if (!check_revision(named, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (span_is(method, methods[i].name)) {
            bool is_stateless =
                value_is_text(named, STATELESS_REVISION) || methods[i].answer == discover;
            return add_result(&(request){server, params, is_stateless, out, error},
                              methods[i].answer);
        }
    return rpc_fail(error, RPC_METHOD_NOT_FOUND, "there is no method %s", text_quote(method).text);
}

bool methods_allow_batches(const mcp_server *server)
{
    return server->agreed_revision && strcmp(server->agreed_revision, REVISION_WITH_BATCHES) == 0;
}
