#include "gate/replay/shown.h"

#include "gate/replay/html_replay.h"
#include "gate/replay/report.h"

const char *replay_format_at(size_t index)
{
    static const char *const names[] = {"text", "json", "html", NULL};
    return names[index];
}

replay_result *replay_and_report(trace_source source, replay_pins pins, const registry *known,
                                 replay_format format, output *out, const char **culprit,
                                 fault *error)
{
    replay_page page;
    replay_page_start(&page);
    pins.observer = format == REPLAY_AS_HTML ? &page.observer : NULL;
    replay_result *replayed = replay_trace(source, pins, known, culprit, error);
    if (format == REPLAY_AS_HTML)
        replay_page_write(&page, source.path, replayed, replayed ? NULL : error, out);
    else if (format == REPLAY_AS_JSON)
        replay_add_json(&out->pending, replayed, error);
    else if (replayed)
        replay_add_text(&out->pending, replayed);
    replay_page_free(&page);
    return replayed;
}
