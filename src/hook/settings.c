#include "hook/settings.h"

#include "formats/json_writer.h"
#include "hook/stop_cap.h"
#include "hook/tools.h"
#include "model/show.h"

#define BEFORE_PLUGIN " --plugins "
#define BEFORE_CONFIG " hook --config "
#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./+@"

/* The hook's time-outs. They are long where it judges outputs, which may be large. */
static const unsigned seconds_allowed[] = {
    [BEFORE_TOOL] = 30, [AFTER_TOOL] = 300, [AT_STOP] = 300, [AT_START] = 30};

static void add_shell_word(buffer *out, const char *word)
{
    const char *quote = word[strspn(word, PLAIN_CHARACTERS)] ? "'" : "";
    buffer_add_string(out, quote);
    for (const char *at = word; *at; at++)
        buffer_add(out, *at == '\'' ? SPAN("'\\''") : (span){at, 1});
    buffer_add_string(out, quote);
}

/* Adds the shell line that calls the hook. If the program is gone, the shell's 127 would let a tool
 * go ahead, so `|| exit 2` makes that a block. A stop does not get this, since nothing would count
 * those blocks and they would never end. */
static void add_command(buffer *out, const hook_entry *entry, hook_point point)
{
    add_shell_word(out, entry->program);
    for (size_t i = 0; i < entry->plugins.count; i++) {
        buffer_add_string(out, BEFORE_PLUGIN);
        add_shell_word(out, entry->plugins.each[i].name);
    }
    buffer_add_string(out, BEFORE_CONFIG);
    add_shell_word(out, entry->config);
    buffer_add_byte(out, ' ');
    add_shell_word(out, entry->agent_name);
    if (point == BEFORE_TOOL && !entry->client->blocks_on_failure)
        buffer_add_string(out, " || exit 2");
}

/* Before a tool there is no matcher, so that a newer vetbox sees the tools that it has learnt. */
static void add_own_group(buffer *out, const hook_entry *entry, hook_point point)
{
    buffer_add_byte(out, '{');
    if (point == AFTER_TOOL) {
        buffer_add_string(out, "\"matcher\":\"");
        tools_add_writers_pattern(out);
        buffer_add_string(out, "\",");
    }
    buffer line = {0};
    add_command(&line, entry, point);
    buffer_add_string(out, "\"hooks\":[{\"type\":\"command\",\"command\":");
    json_add_text(out, buffer_span(&line));
    buffer_printf(out, ",\"timeout\":%u%s}]}",
                  seconds_allowed[point] * entry->client->ticks_per_second,
                  entry->client->blocks_on_failure ? ",\"onFailure\":\"block\"" : "");
    out->failed |= line.failed;
    buffer_free(&line);
}

static span after_shell_word(span line, size_t start)
{
    size_t end = start;
    for (bool is_quoted = false; end < line.length && (is_quoted || line.bytes[end] != ' '); end++)
        is_quoted ^= line.bytes[end] == '\'' && (is_quoted || !end || line.bytes[end - 1] != '\\');
    return (span){line.bytes + end, line.length - end};
}

/* True for a handler that add_command() wrote, wherever the program lay then. It is false for a
 * line of the user's own that calls vetbox among other things. */
static bool is_own_handler(const value *handler)
{
    const value *command = value_get(handler, SPAN("command"));
    span line = value_is(command, VALUE_TEXT) ? value_span(command) : SPAN("");
    if (!span_starts_with(line, SPAN("/")) && !span_starts_with(line, SPAN("'/")))
        return false;
    span rest = after_shell_word(line, 0);
    while (span_starts_with(rest, SPAN(BEFORE_PLUGIN)))
        rest = after_shell_word(rest, strlen(BEFORE_PLUGIN));
    return memmem(line.bytes, line.length, "vetbox", strlen("vetbox")) &&
           span_starts_with(rest, SPAN(BEFORE_CONFIG));
}

static size_t count_own_handlers(const value *handlers)
{
    size_t count = 0;
    for (size_t i = 0; value_is(handlers, VALUE_LIST) && i < value_length(handlers); i++)
        count += is_own_handler(value_item(handlers, i));
    return count;
}

static bool is_handler_for(const value *handler, const char *agent_name)
{
    if (!is_own_handler(handler))
        return false;
    span line = value_span(value_get(handler, SPAN("command")));
    size_t length = strlen(agent_name);
    return line.length > length && line.bytes[line.length - length - 1] == ' ' &&
           span_is((span){line.bytes + line.length - length, length}, agent_name);
}

/* Only the handlers of the stop are looked at, since there the agent's name is the line's last
 * word. */
bool settings_call_hook(const value *settings, const hook_client *client, const char *agent_name)
{
    const value *groups =
        value_get(value_get(settings, SPAN("hooks")), span_of(client->events[AT_STOP]));
    for (size_t i = 0; value_is(groups, VALUE_LIST) && i < value_length(groups); i++) {
        const value *handlers = value_get(value_item(groups, i), SPAN("hooks"));
        for (size_t k = 0; value_is(handlers, VALUE_LIST) && k < value_length(handlers); k++)
            if (is_handler_for(value_item(handlers, k), agent_name))
                return true;
    }
    return false;
}

/* Adds a comma, unless a list or an object has just been opened. */
static void separate(buffer *out)
{
    if (out->length && !strchr("[{", out->bytes[out->length - 1]))
        buffer_add_byte(out, ',');
}

static void add_key(buffer *out, span key)
{
    separate(out);
    json_add_text(out, key);
    buffer_add_byte(out, ':');
}

static void add_others_handlers(buffer *out, const value *handlers)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < value_length(handlers); i++)
        if (!is_own_handler(value_item(handlers, i))) {
            separate(out);
            json_add_value(out, value_item(handlers, i));
        }
    buffer_add_byte(out, ']');
}

static void add_group_without_own(buffer *out, const value *group, const value *handlers)
{
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < value_length(group); i++) {
        const value *member = value_member_at(group, i);
        add_key(out, value_span(value_key_at(group, i)));
        (member == handlers ? add_others_handlers : json_add_value)(out, member);
    }
    buffer_add_byte(out, '}');
}

/* Adds the groups of one event, with vetbox's own renewed or added. It keeps its place in the list,
 * since Codex remembers its trust in each hook by that place. */
static void add_groups(buffer *out, const value *groups, const hook_entry *entry, hook_point point)
{
    bool is_added = false;
    buffer_add_byte(out, '[');
    for (size_t i = 0; groups && i < value_length(groups); i++) {
        const value *group = value_item(groups, i);
        const value *handlers = value_get(group, SPAN("hooks"));
        size_t own = count_own_handlers(handlers);
        if (own && own == value_length(handlers) && is_added)
            continue;
        separate(out);
        if (!own) {
            json_add_value(out, group);
        } else if (own < value_length(handlers)) {
            add_group_without_own(out, group, handlers);
        } else {
            add_own_group(out, entry, point);
            is_added = true;
        }
    }
    if (!is_added) {
        separate(out);
        add_own_group(out, entry, point);
    }
    buffer_add_byte(out, ']');
}

static hook_point point_named(const hook_client *client, span name)
{
    hook_point point = BEFORE_TOOL;
    while (point < HOOK_POINT_COUNT && !span_is(name, client->events[point]))
        point++;
    return point;
}

static void add_events(buffer *out, const value *events, const hook_entry *entry)
{
    buffer_add_byte(out, '{');
    for (size_t i = 0; events && i < value_length(events); i++) {
        span name = value_span(value_key_at(events, i));
        hook_point point = point_named(entry->client, name);
        add_key(out, name);
        if (point < HOOK_POINT_COUNT)
            add_groups(out, value_member_at(events, i), entry, point);
        else
            json_add_value(out, value_member_at(events, i));
    }
    for (hook_point point = BEFORE_TOOL; point < HOOK_POINT_COUNT; point++)
        if (!value_get(events, span_of(entry->client->events[point]))) {
            add_key(out, span_of(entry->client->events[point]));
            add_groups(out, NULL, entry, point);
        }
    buffer_add_byte(out, '}');
}

/* The cap holds for the user's other hooks too, so it is raised no further than is needed. */
static bool must_raise_cap(const value *settings, const hook_entry *entry)
{
    return entry->client->caps_stops && stop_cap_from_settings(settings) < entry->attempts;
}

static void add_variables_with_cap(buffer *out, const value *variables, size_t cap)
{
    buffer_add_byte(out, '{');
    for (size_t i = 0; variables && i < value_length(variables); i++) {
        span name = value_span(value_key_at(variables, i));
        if (!span_is(name, STOP_CAP_VARIABLE)) {
            add_key(out, name);
            json_add_value(out, value_member_at(variables, i));
        }
    }
    add_key(out, SPAN(STOP_CAP_VARIABLE));
    buffer_printf(out, "\"%zu\"}", cap);
}

static bool check_kind(const value *node, const char *name, value_kind kind, fault *error)
{
    return !node || node->kind == kind ||
           fault_set(error, "%s is %s, where %s is expected", name, value_kind_name(node),
                     kind == VALUE_LIST ? "a list" : "an object");
}

static bool check_shape(const value *settings, const hook_client *client, fault *error)
{
    const value *events = value_get(settings, SPAN("hooks"));
    bool ok = check_kind(settings, "the whole", VALUE_OBJECT, error) &&
              check_kind(events, "hooks", VALUE_OBJECT, error);
    for (size_t i = 0; ok && i < HOOK_POINT_COUNT; i++)
        ok = check_kind(value_get(events, span_of(client->events[i])), client->events[i],
                        VALUE_LIST, error);
    return ok;
}

bool settings_add_merged(buffer *out, const value *settings, const hook_entry *entry, fault *error)
{
    bool raises_cap = must_raise_cap(settings, entry);
    const value *variables = raises_cap ? value_get(settings, SPAN("env")) : NULL;
    if (!check_shape(settings, entry->client, error) ||
        !check_kind(variables, "env", VALUE_OBJECT, error))
        return false;
    const value *events = value_get(settings, SPAN("hooks"));
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < value_length(settings); i++) {
        add_key(out, value_span(value_key_at(settings, i)));
        if (value_member_at(settings, i) == events)
            add_events(out, events, entry);
        else if (value_member_at(settings, i) == variables)
            add_variables_with_cap(out, variables, entry->attempts);
        else
            json_add_value(out, value_member_at(settings, i));
    }
    if (!events) {
        add_key(out, SPAN("hooks"));
        add_events(out, NULL, entry);
    }
    if (raises_cap && !variables) {
        add_key(out, SPAN("env"));
        add_variables_with_cap(out, NULL, entry->attempts);
    }
    buffer_add_byte(out, '}');
    return !out->failed || fault_out_of_memory(error);
}
