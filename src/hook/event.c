#include "hook/event.h"

#include "formats/json_member.h"
#include "formats/json_reader.h"
#include "hook/clients.h"
#include "model/show.h"

static bool find_point(span name, hook_point *point, fault *error)
{
    for (const hook_client *client = hook_clients; client->name; client++)
        for (hook_point each = BEFORE_TOOL; each < HOOK_POINT_COUNT; each++)
            if (span_is(name, client->events[each])) {
                *point = each;
                return true;
            }
    return fault_set(error, "vetbox has nothing to say at %s; remove its hook from that event",
                     text_quote(name).text);
}

static bool read_tool(const value *root, hook_event *event, fault *error)
{
    event->tool_input = value_get(root, SPAN("tool_input"));
    return member_text(root, "tool_name", &event->tool, error) &&
           (event->tool_input || fault_set(error, "tool_input is missing"));
}

static bool read_members(const value *root, arena *pool, hook_event *event, fault *error)
{
    const value *repeated = value_get(root, SPAN("stop_hook_active"));
    const value *session = value_get(root, SPAN("session_id"));
    event->point = repeated ? AT_STOP : BEFORE_TOOL;
    event->was_sent_back = value_is(repeated, VALUE_TRUE);
    event->session = value_is(session, VALUE_TEXT) ? value_span(session) : SPAN("");
    if (!member_text(root, "hook_event_name", &event->name, error) ||
        !find_point(event->name, &event->point, error))
        return false;
    if (event->point == AT_STOP || event->point == AT_START)
        return true;
    return read_tool(root, event, error) &&
           member_string(root, "cwd", pool, &event->folder, error) &&
           (event->folder[0] == '/' || fault_set(error, "cwd must be an absolute path"));
}

bool hook_event_read(span source, arena *pool, hook_event *event, fault *error)
{
    *event = (hook_event){0};
    value root;
    bool ok = json_read(source, LIMIT_DEPTH, pool, &root, error) &&
              (root.kind == VALUE_OBJECT ||
               fault_set(error, "it is %s, not an object", value_kind_name(&root))) &&
              read_members(&root, pool, event, error);
    return ok || fault_add_context(error, "cannot read the hook's event");
}
