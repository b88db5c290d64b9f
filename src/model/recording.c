#include "model/recording.h"

static void keep(finding_sink *sink, const finding *item)
{
    recording *kept = (recording *)sink;
    finding copy = *item;
    copy.node = copy.culprit = copy.link = NULL;
    copy.values = NULL;
    buffer_add(&kept->findings, (span){(const char *)&copy, sizeof copy});
    buffer_add(&kept->texts, item->rule_id);
    buffer_add(&kept->texts, item->path);
    buffer_add(&kept->texts, item->message);
    buffer_add(&kept->texts, item->place);
    buffer_add(&kept->texts, item->changed.file);
}

recording recording_start(bool wants_passes)
{
    return (recording){.sink = {.take = keep, .wants_passes = wants_passes}};
}

size_t recording_size(const recording *kept)
{
    return kept->findings.length + kept->texts.length;
}

static void point_at_next(span *text, const char **next)
{
    text->bytes = *next;
    *next += text->length;
}

bool recording_play(recording *kept, finding_sink *const *sinks, size_t sink_count)
{
    bool is_whole = !kept->findings.failed && !kept->texts.failed;
    const char *next = buffer_span(&kept->texts).bytes;
    for (size_t at = 0; is_whole && at < kept->findings.length; at += sizeof(finding)) {
        finding *item = (finding *)(kept->findings.bytes + at);
        point_at_next(&item->rule_id, &next);
        point_at_next(&item->path, &next);
        point_at_next(&item->message, &next);
        point_at_next(&item->place, &next);
        point_at_next(&item->changed.file, &next);
        sinks_take(sinks, sink_count, item);
    }
    buffer_free(&kept->findings);
    buffer_free(&kept->texts);
    return is_whole;
}
