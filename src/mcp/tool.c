#include "mcp/tool.h"

#include "base/suggest.h"
#include "formats/json_member.h"
#include "formats/json_writer.h"
#include "model/show.h"

static void add_param(buffer *out, const tool_param *spec, const mcp_scope *scope)
{
    static const char *const types[] = {
        [TOOL_NAMED_TEXTS] = "object", [TOOL_COUNT] = "integer", [TOOL_SWITCH] = "boolean"};
    buffer_printf(out, "\"%s\":{\"type\":\"%s\",\"description\":", spec->name,
                  types[spec->kind] ? types[spec->kind] : "string");
    json_add_text(out, span_of(spec->description));
    if (spec->kind == TOOL_NAMED_TEXTS)
        buffer_add_string(out, ",\"additionalProperties\":{\"type\":\"string\"}");
    if (spec->kind == TOOL_COUNT)
        buffer_add_string(out, ",\"minimum\":1");
    for (size_t i = 0; spec->kind == TOOL_POLICY && i < scope->policies.count; i++) {
        buffer_add_string(out, i ? "," : ",\"enum\":[");
        json_add_safe_text(out, span_of(scope->policies.each[i]));
    }
    buffer_add_string(out, spec->kind == TOOL_POLICY ? "]}" : "}");
}

void tool_add_listing(buffer *out, const mcp_tool *tool, const mcp_scope *scope)
{
    buffer_printf(out, "{\"name\":\"%s\",\"description\":", tool->name);
    json_add_text(out, span_of(tool->description));
    buffer_printf(out, ",\"annotations\":{\"readOnlyHint\":%s}",
                  tool->can_change_files ? "false" : "true,\"openWorldHint\":false");
    buffer_add_string(out, ",\"inputSchema\":{\"type\":\"object\",\"properties\":{");
    for (const tool_param *spec = tool->params; spec->name; spec++) {
        buffer_add_string(out, spec == tool->params ? "" : ",");
        add_param(out, spec, scope);
    }
    buffer_add_string(out, "},\"required\":[");
    const char *before = "";
    for (const tool_param *spec = tool->params; spec->name; spec++)
        if (spec->required) {
            buffer_printf(out, "%s\"%s\"", before, spec->name);
            before = ",";
        }
    buffer_add_string(out, "],\"additionalProperties\":false}}");
}

static bool read_string(const tool_param *spec, const value *node, mcp_scope *scope,
                        tool_argument *given, fault *error)
{
    const char *string;
    if (!value_to_string(node, spec->name, &scope->pool, &string, error))
        return false;
    if (spec->kind == TOOL_POLICY)
        string = scope_find_policy(scope, string, error);
    if (!string)
        return false;
    given->text = span_of(string);
    return true;
}

static bool read_argument(const tool_param *spec, const value *node, mcp_scope *scope,
                          tool_argument *given, fault *error)
{
    if (value_is_absent_or_null(node))
        return !spec->required || fault_set(error, "%s is missing", spec->name);
    if (spec->kind == TOOL_COUNT)
        return (value_to_count(node, &given->number) && given->number) ||
               fault_set(error, "%s must be a whole number from 1, not %s", spec->name,
                         value_describe(node).text);
    if (spec->kind == TOOL_SWITCH) {
        given->number = node->kind == VALUE_TRUE;
        return given->number || node->kind == VALUE_FALSE ||
               fault_set(error, "%s must be true or false, not %s", spec->name,
                         value_describe(node).text);
    }
    if (spec->kind == TOOL_NAMED_TEXTS) {
        given->named = node;
        return node->kind == VALUE_OBJECT || fault_set(error, "%s must be an object, not %s",
                                                       spec->name, value_describe(node).text);
    }
    if (spec->kind != TOOL_DOCUMENT)
        return read_string(spec, node, scope, given, error);
    if (node->kind != VALUE_TEXT)
        return fault_set(error,
                         "%s must be the document written out in a string, not %s, whose numbers "
                         "may have been rounded on the way",
                         spec->name, value_kind_name(node));
    given->text = (span){arena_string(&scope->pool, value_span(node)), value_length(node)};
    return given->text.bytes || fault_out_of_memory(error);
}

static bool check_is_param(const mcp_tool *tool, span name, fault *error)
{
    suggestion hint = {.typed = name};
    for (const tool_param *spec = tool->params; spec->name; spec++) {
        if (span_is(name, spec->name))
            return true;
        suggestion_offer(&hint, span_of(spec->name));
    }
    return fault_set(error, "%s has no argument %s%s", tool->name, text_quote(name).text,
                     suggestion_or_choices(&hint).text);
}

bool tool_read_arguments(const mcp_tool *tool, mcp_scope *scope, const value *arguments,
                         tool_argument *given, fault *error)
{
    for (size_t i = 0; arguments && i < value_length(arguments); i++)
        if (!check_is_param(tool, value_span(value_key_at(arguments, i)), error))
            return false;
    for (size_t i = 0; tool->params[i].name; i++) {
        const value *node = value_get(arguments, span_of(tool->params[i].name));
        given[i] = (tool_argument){0};
        if (!read_argument(&tool->params[i], node, scope, &given[i], error))
            return false;
    }
    return true;
}
