#include "model/finding.h"

#include "model/derived.h"
#include "model/legend.h"

const char *status_name(finding_status status)
{
    static const char *const names[] = {"", "not_assessed", "waived", "waiver_expired",
                                        "waiver_unused"};
    return names[status];
}

const char *severity_name(severity_level severity)
{
    static const char *const names[] = {"fail", "warn", "info"};
    return names[severity];
}

const char *verdict_name(verdict result)
{
    static const char *const names[] = {"error", "fail", "pass", "none"};
    return names[result];
}

void plugin_memo_release(plugin_memo *memo)
{
    if (memo->kept && memo->release)
        memo->release(memo->kept);
    *memo = (plugin_memo){0};
}

void stream_add_sink(finding_stream *stream, finding_sink *sink)
{
    if (!sink)
        return;
    stream->sinks[stream->sink_count++] = sink;
    stream->wants_passes |= sink->wants_passes;
    stream->wants_offenders |= sink->wants_offenders;
}

void stream_set_document(finding_stream *stream, const input *document)
{
    stream->document = document;
    stream_set_values(stream, (value_source){.text = input_bytes(document)});
}

void stream_set_values(finding_stream *stream, value_source values)
{
    locator_free(&stream->positions);
    stream->positions.source = values.text;
    stream->values = values;
}

void stream_show_judged(finding_stream *stream, const derivation *derived, moment as_of)
{
    judged_document judged = {&derived->document->root, derived, stream->baseline,
                              stream->references, as_of};
    for (size_t i = 0; i < stream->sink_count; i++)
        if (stream->sinks[i]->see_judged)
            stream->sinks[i]->see_judged(stream->sinks[i], &judged);
}

void stream_show_errata(finding_stream *stream, errata_set met, errata_reach reach)
{
    for (size_t i = 0; i < stream->sink_count; i++)
        if (stream->sinks[i]->see_errata && errata_are_any(met))
            stream->sinks[i]->see_errata(stream->sinks[i], met, reach);
}

void stream_free(finding_stream *stream)
{
    locator_free(&stream->positions);
    buffer_free(&stream->path);
    buffer_free(&stream->place);
    buffer_free(&stream->message);
}

void counts_add_finding(finding_counts *counts, const finding *item)
{
    bool is_not_ok = item->result == OUTCOME_NOT_OK && item->status != STATUS_WAIVED;
    counts->waived += item->status == STATUS_WAIVED;
    counts->errors += item->result == OUTCOME_ERROR;
    counts->checked += item->result != OUTCOME_ERROR;
    counts->failed += is_not_ok && item->severity == SEVERITY_FAIL;
    counts->warned += is_not_ok && item->severity == SEVERITY_WARN;
}

void counts_add(finding_counts *total, finding_counts more)
{
    total->checked += more.checked;
    total->failed += more.failed;
    total->warned += more.warned;
    total->errors += more.errors;
    total->waived += more.waived;
}

void sinks_take(finding_sink *const *sinks, size_t sink_count, const finding *item)
{
    for (size_t i = 0; i < sink_count; i++)
        if (item->result != OUTCOME_OK || sinks[i]->wants_passes)
            sinks[i]->take(sinks[i], item);
}

static void deliver(finding_stream *stream, const finding *item)
{
    counts_add_finding(&stream->counts, item);
    sinks_take(stream->sinks, stream->sink_count, item);
}

static void refuse_more(finding_stream *stream)
{
    fault error;
    fault_set(&error,
              "there are more failures than the limit of %zu for an input of this size, so the "
              "rest was not judged; repair those above first",
              stream->failures.base + stream->failures.earned);
    stream_fault(stream, stream->document, &error);
    errata_set met = {0};
    errata_note(&met, ERRATUM_FINDING_LIMIT);
    stream_show_errata(stream, met, (errata_reach){.kind = REACH_ALL});
    stream->is_full = true;
}

/* Counts a failure against the allowance, and returns false if the stream has no room for the
 * finding. */
static bool admit(finding_stream *stream, const finding_subject *subject, outcome result)
{
    bool is_failure = result == OUTCOME_NOT_OK && subject->severity == SEVERITY_FAIL &&
                      subject->status != STATUS_WAIVED;
    stream->failures.used += is_failure || result == OUTCOME_ERROR;
    if (!stream->is_full && !allowance_covers(stream->failures, 0))
        refuse_more(stream);
    return !stream->is_full;
}

value_place source_locate(const value_source *source, locator *positions, size_t offset,
                          buffer *name)
{
    if (source->changes) {
        changed_line changed = source->changes->find(source->changes, offset);
        return (value_place){{changed.line, changed.line > 0}, changed};
    }
    position at = source->places ? source->places->find(source->places, offset, name)
                                 : locator_find(positions, offset);
    at.line += source->lines_before;
    return (value_place){.at = at};
}

position stream_locate(finding_stream *stream, const value *node, buffer *place)
{
    value_place found = source_locate(&stream->values, &stream->positions, node->offset, place);
    buffer_add(place, found.changed.file);
    return found.at;
}

static void locate(finding_stream *stream, const value *node, finding *item)
{
    buffer_clear(&stream->place);
    value_place found =
        source_locate(&stream->values, &stream->positions, node->offset, &stream->place);
    item->at = found.at;
    item->changed = found.changed;
    if (!stream->values.changes)
        item->place = buffer_span(&stream->place);
}

void stream_send(finding_stream *stream, const finding_subject *subject, outcome result,
                 span message)
{
    if (!admit(stream, subject, result))
        return;
    buffer_clear(&stream->path);
    if (subject->path.bytes)
        buffer_add(&stream->path, subject->path);
    else
        trail_add_path(&stream->path, subject->where);
    finding item = {
        .result = result,
        .severity = subject->severity,
        .rule_id = subject->rule_id,
        .path = buffer_span(&stream->path),
        .message = message,
        .source = stream->document,
        .status = result == OUTCOME_NOT_OK ? subject->status : STATUS_NONE,
        .is_about_shape = subject->is_about_shape,
        .quoting_length = subject->quoting_length,
        .measure = subject->measure,
        .offenders = subject->offenders,
        .has_offenders = subject->has_offenders,
        .node = subject->node,
        .culprit = subject->at,
        .link = stream->link,
        .values = &stream->values,
    };
    if (result != OUTCOME_OK && subject->at)
        locate(stream, subject->at, &item);
    if (result != OUTCOME_OK && subject->blank && subject->blank->has_cell) {
        item.at = subject->blank->at;
        item.place = span_of(subject->blank->cell.text);
    }
    if (stream->path.failed || stream->place.failed || stream->message.failed) {
        item.result = OUTCOME_ERROR;
        item.status = STATUS_NONE;
        item.message = SPAN(OUT_OF_MEMORY);
        item.quoting_length = 0;
    }
    deliver(stream, &item);
}

void stream_emit(finding_stream *stream, const finding_subject *subject, outcome result)
{
    finding_subject reviewed = *subject;
    if (result == OUTCOME_NOT_OK && stream->reviewer &&
        stream->reviewer->review(stream->reviewer, subject, &stream->message))
        reviewed.status = STATUS_WAIVED;
    stream_send(stream, &reviewed, result, buffer_span(&stream->message));
    buffer_clear(&stream->message);
}

void stream_pass(finding_stream *stream, const finding_subject *subject, span message)
{
    if (stream->wants_passes)
        stream_send(stream, subject, OUTCOME_OK, message);
    else
        stream->counts.checked += !stream->is_full;
}

void stream_fault(finding_stream *stream, const input *source, const fault *error)
{
    finding item = {
        .result = OUTCOME_ERROR,
        .rule_id = SPAN(""),
        .path = SPAN("$"),
        .message = span_of(error->message),
        .borrowed = error->borrowed,
        .source = source,
        .at = error->at,
        .is_about_shape = source && source->role == ROLE_DOCUMENT,
    };
    deliver(stream, &item);
}
