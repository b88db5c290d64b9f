#include "model/recording.h"

static void *copy_of(recording *kept, const void *original, size_t size)
{
    void *copy = arena_alloc(&kept->summaries, size);
    kept->summary_bytes += size;
    kept->findings.failed |= !copy;
    return copy ? memcpy(copy, original, size) : NULL;
}

static void keep_text(recording *kept, span *text)
{
    text->bytes = text->length ? copy_of(kept, text->bytes, text->length) : "";
}

static const finding_measure *keep_measure(recording *kept, const finding_measure *measure)
{
    finding_measure *copy = measure ? copy_of(kept, measure, sizeof *measure) : NULL;
    if (copy)
        keep_text(kept, &copy->group);
    return copy;
}

static const offender *keep_offenders(recording *kept, offender_list all)
{
    offender *copies = all.count ? copy_of(kept, all.each, all.count * sizeof *copies) : NULL;
    for (size_t i = 0; copies && i < all.count; i++) {
        offender *copy = &copies[i];
        copy->node = copy->row = NULL;
        keep_text(kept, &copy->id);
        keep_text(kept, &copy->name);
        keep_text(kept, &copy->part);
        keep_text(kept, &copy->value);
        keep_text(kept, &copy->place);
    }
    return copies;
}

static void keep(finding_sink *sink, const finding *item)
{
    recording *kept = (recording *)sink;
    finding copy = *item;
    copy.node = copy.culprit = copy.link = NULL;
    copy.values = NULL;
    copy.measure = keep_measure(kept, item->measure);
    copy.offenders.each = keep_offenders(kept, item->offenders);
    buffer_add(&kept->findings, (span){(const char *)&copy, sizeof copy});
    buffer_add(&kept->texts, item->rule_id);
    buffer_add(&kept->texts, item->path);
    buffer_add(&kept->texts, item->message);
    buffer_add(&kept->texts, item->place);
    buffer_add(&kept->texts, item->changed.file);
}

recording recording_start(bool wants_passes, bool wants_offenders)
{
    return (recording){
        .sink = {.take = keep, .wants_passes = wants_passes, .wants_offenders = wants_offenders}};
}

size_t recording_size(const recording *kept)
{
    return kept->findings.length + kept->texts.length + kept->summary_bytes;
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
    arena_free(&kept->summaries);
    return is_whole;
}
