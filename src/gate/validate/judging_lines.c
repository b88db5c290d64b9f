/* JSON Lines, judged a piece of whole lines at a time. Pieces are what threads share out, and all
 * of a stream that is ever in memory. */
#include "gate/validate/judging.h"

#include "base/system/file.h"
#include "base/system/pipeline.h"
#include "formats/json_lines.h"
#include "gate/validate/document.h"
#include "model/recording.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { PIECE_BYTES = 64 << 10 };

/* Cuts the input into pieces, and reads more of a stream when it must. */
typedef struct {
    judging *job;
    span rest;
    buffer unread; /* of a stream: what `rest` points into */
    bool is_at_end, has_met_line, has_failed;
    atomic_bool is_stream_full; /* for the threads that take pieces */
    fault error;
    uint64_t lines_passed;
} cutter;

/* One piece of whole lines, with what a thread found in it. */
typedef struct {
    buffer text;
    uint32_t lines_before;
    recording found;
    finding_counts counts;
    failure_allowance failures;
    waiver_desk waivers;
} piece;

static bool read_more(cutter *in)
{
    buffer *held = &in->unread;
    if (!held->bytes)
        buffer_add(held, in->rest);
    else
        buffer_drop_start(held, held->length - in->rest.length);
    if (held->failed)
        return fault_out_of_memory(&in->error);
    if (held->length > LIMIT_DOCUMENT_BYTES)
        return fault_set(&in->error, "a line is longer than the size limit of %d MiB",
                         LIMIT_DOCUMENT_BYTES >> 20);
    ptrdiff_t count = file_read_some(in->job->work.document->rest, held, PIECE_BYTES);
    in->rest = (span){held->bytes, held->length};
    in->is_at_end = count == 0;
    return count >= 0 || fault_from_errno(&in->error, "cannot read the file");
}

/* Where the next piece ends: at the first line break past its size, or at the last before that. */
static bool find_end(cutter *in, size_t *length)
{
    for (size_t searched = 0;;) {
        span rest = in->rest;
        size_t from = rest.length < PIECE_BYTES ? rest.length : PIECE_BYTES;
        size_t start = searched > from ? searched : from;
        const char *end = memchr(rest.bytes + start, '\n', rest.length - start);
        *length = end ? (size_t)(end + 1 - rest.bytes) : from;
        while (!end && *length > searched && rest.bytes[*length - 1] != '\n')
            --*length;
        if (!end && in->is_at_end)
            *length = rest.length;
        if (end || in->is_at_end || *length > searched)
            return true;
        searched = rest.length;
        if (!read_more(in))
            return false;
    }
}

static bool cut_next(cutter *in, json_lines *lines)
{
    size_t length;
    in->has_failed = !find_end(in, &length);
    if (in->has_failed || length == 0)
        return false;
    *lines = (json_lines){{in->rest.bytes, length}, (uint32_t)in->lines_passed};
    in->rest = (span){in->rest.bytes + length, in->rest.length - length};
    in->has_met_line = in->has_met_line || !text_is_blank(lines->rest);
    in->lines_passed += json_lines_count(lines->rest);
    in->has_failed = in->lines_passed >= UINT32_MAX;
    return !in->has_failed ||
           fault_set(&in->error, "there are more lines than the limit of %" PRIu32, UINT32_MAX - 1);
}

static void judge_each(judging *job, json_lines lines)
{
    arena pool = {0};
    while (!job->stream->is_full && json_lines_has_next(&lines)) {
        reading document;
        fault error;
        if (json_lines_read(&lines, &pool, &document, &error))
            judge_document(job, &document, &pool);
        else
            stream_fault(job->stream, job->work.document, &error);
        arena_reset(&pool);
    }
    arena_free(&pool);
}

static bool take_piece(void *in, void *unit)
{
    piece *next = unit;
    json_lines lines;
    if (((cutter *)in)->is_stream_full || !cut_next(in, &lines))
        return false;
    buffer_add(&next->text, lines.rest);
    next->lines_before = lines.lines_passed;
    return true;
}

static size_t judge_piece(void *context, void *unit)
{
    const judging *whole = ((const cutter *)context)->job;
    piece *part = unit;
    finding_stream stream = {.failures = allowance_for_rules(whole->rules->rule_count)};
    judging job = {whole->rules,
                   whole->work,
                   whole->baseline,
                   whole->can_judge,
                   whole->format,
                   .stream = &stream,
                   .references = whole->references};
    job.work.threads = 1;
    part->found = recording_start(whole->stream->wants_passes, whole->stream->wants_offenders);
    part->found.texts.failed = part->text.failed;
    stream_add_sink(&stream, &part->found.sink);
    stream_set_document(&stream, job.work.document);
    waivers_start(&job.waivers, job.rules, &stream);
    judge_each(&job, (json_lines){buffer_span(&part->text), part->lines_before});
    part->counts = stream.counts;
    part->failures = stream.failures;
    part->waivers = job.waivers;
    stream_free(&stream);
    return recording_size(&part->found);
}

static void report_out_of_memory(judging *job)
{
    fault error;
    fault_out_of_memory(&error);
    stream_fault(job->stream, job->work.document, &error);
}

static void play_piece(judging *job, piece *part)
{
    finding_stream *stream = job->stream;
    if (!recording_play(&part->found, stream->sinks, stream->sink_count))
        report_out_of_memory(job);
    counts_add(&stream->counts, part->counts);
    stream->failures.used += part->failures.used;
    stream->failures.earned += part->failures.earned;
    waivers_absorb(&job->waivers, &part->waivers);
}

/* A piece that may meet the limit on failures is judged again in its turn, so that judging stops at
 * the same finding however many threads there are. */
static void report_piece(void *context, void *unit)
{
    cutter *in = context;
    judging *job = in->job;
    piece *part = unit;
    if (allowance_covers(part->failures, 0) &&
        allowance_covers(job->stream->failures, part->failures.used)) {
        play_piece(job, part);
    } else {
        recording_play(&part->found, NULL, 0);
        waivers_discard(&part->waivers);
        judge_each(job, (json_lines){buffer_span(&part->text), part->lines_before});
    }
    in->is_stream_full = job->stream->is_full;
    buffer_free(&part->text);
}

void judge_lines(judging *job, span start)
{
    cutter in = {.job = job, .rest = start, .is_at_end = !job->work.document->has_rest};
    pipeline stages = {&in, sizeof(piece), take_piece, judge_piece, report_piece};
    bool is_worth_threads = job->work.threads > 1 && (!in.is_at_end || start.length > PIECE_BYTES);
    if (!is_worth_threads || !pipeline_run(&stages, job->work.threads))
        for (json_lines lines; !job->stream->is_full && cut_next(&in, &lines);)
            judge_each(job, lines);
    if (!in.has_failed && !in.has_met_line)
        in.has_failed = !document_refuse_empty(&in.error);
    if (in.has_failed && !job->stream->is_full)
        stream_fault(job->stream, job->work.document, &in.error);
    buffer_free(&in.unread);
}
