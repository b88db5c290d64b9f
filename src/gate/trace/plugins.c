#include "gate/trace/plugins.h"

#include "model/show.h"

static bool read_plugin(trace_reader *in, const value *written, arena *pool, plugin *recorded)
{
    const value *name = value_get(written, SPAN("name"));
    const value *sha256 = value_get(written, SPAN("sha256"));
    if (!value_is(name, VALUE_TEXT) ||
        (value_is(sha256, VALUE_TEXT) && !digest_parse(value_span(sha256), &recorded->sha256)))
        return false;
    recorded->name = arena_string(pool, value_span(name));
    return recorded->name || reader_out_of_memory(in);
}

bool plugins_read(trace_reader *in, const value *written, arena *pool, plugin_list *plugins)
{
    if (!value_is(written, VALUE_LIST))
        return false;
    plugin *each = arena_zeroed(pool, value_length(written), sizeof *each);
    if (!each)
        return reader_out_of_memory(in);
    for (size_t i = 0; i < value_length(written); i++)
        if (!read_plugin(in, value_item(written, i), pool, &each[i]))
            return false;
    *plugins = (plugin_list){each, value_length(written)};
    return true;
}

static bool refuse(trace_reader *in, plugin_list recorded)
{
    buffer flags = {0};
    listing names = {.out = &flags, .separator = " "};
    for (size_t i = 0; i < recorded.count; i++)
        if (listing_next(&names))
            buffer_printf(&flags, "--plugins %s", text_show(span_of(recorded.each[i].name)).text);
    listing_finish(&names);
    in->failed = true;
    fault_set(in->error,
              "the trace was made with plugins, and replay never loads code that a trace "
              "names; it needs %s",
              buffer_string(&flags));
    in->error->kind = FAULT_NEEDS_PLUGIN;
    buffer_free(&flags);
    return false;
}

static const char *digest_or_none(const plugin *code)
{
    return code->sha256.hex[0] ? code->sha256.hex : "none";
}

bool plugins_check(trace_reader *in, plugin_list recorded, const registry *known)
{
    for (size_t i = 0; i < recorded.count; i++) {
        const plugin *then = &recorded.each[i];
        const plugin *now = registry_find_plugin(known, span_of(then->name));
        if (!now)
            return refuse(in, recorded);
        if (strcmp(now->sha256.hex, then->sha256.hex) != 0)
            diverge(in->found, DIVERGED_PIN, 0,
                    "the plugin '%s' has changed: its sha256 was %s, and is %s", now->name,
                    digest_or_none(then), digest_or_none(now));
    }
    return true;
}
