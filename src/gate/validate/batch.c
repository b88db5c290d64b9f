#include "gate/validate/batch.h"

#include "base/system/pipeline.h"
#include "model/recording.h"

typedef struct {
    const batch *job;
    size_t taken;
} queue;

/* One document on its way through the batch. */
typedef struct {
    listed_document listed;
    input document;
    bool is_judged;
    recording found;
    validation done;
} entry;

static bool is_json_lines(const batch *job, const char *path)
{
    return input_format_has_lines(input_format_as_flagged(path, job->flags));
}

/* Whether JSON Lines can be judged as they are read. The whole file must be in memory for a trace,
 * for a report that quotes it, and for a change of encoding. */
static bool can_stream(const batch *job)
{
    bool has_encoding =
        job->flags.encoding || (job->loaded->is_valid && job->loaded->rules.input.encoding);
    return job->shown_as->format->needs_only_findings && !job->where.file && !job->where.folder &&
           !has_encoding;
}

static void read_entry(const batch *job, entry *each)
{
    const char *path = each->listed.path;
    if (each->listed.refusal)
        each->document =
            input_unreadable(ROLE_DOCUMENT, span_of(path), span_of(each->listed.refusal));
    else if (is_json_lines(job, path) && can_stream(job))
        each->document = input_start_stream(path);
    else
        each->document = input_from_file(ROLE_DOCUMENT, path);
    input_apply_flags(&each->document, job->flags);
}

static void judge_entry(const batch *job, entry *each, finding_sink *sink)
{
    submission work = job->work;
    work.document = &each->document;
    if (!job->shown_as->format->needs_only_findings)
        work.threads = 1;
    validate_document(job->loaded, work, sink, job->where, &each->done);
}

static bool take_entry(void *context, void *unit)
{
    queue *waiting = context;
    bool has_more = waiting->taken < waiting->job->count;
    if (has_more)
        ((entry *)unit)->listed = waiting->job->documents[waiting->taken++];
    return has_more;
}

/* Judges a document before its turn, and records the findings. A file of JSON Lines may have too
 * many findings to record, so it waits for its turn, and then has all the threads to itself. */
static size_t judge_ahead(void *context, void *unit)
{
    const batch *job = ((const queue *)context)->job;
    entry *each = unit;
    each->is_judged = !is_json_lines(job, each->listed.path);
    if (!each->is_judged)
        return 0;
    each->found =
        recording_start(job->shown_as->sink.wants_passes, job->shown_as->sink.wants_offenders);
    read_entry(job, each);
    judge_entry(job, each, &each->found.sink);
    buffer_free(&each->document.contents);
    return recording_size(&each->found);
}

static void play_back(entry *each, finding_sink *sink)
{
    if (recording_play(&each->found, &sink, 1))
        return;
    finding lost = {.path = SPAN("$"), .message = SPAN(OUT_OF_MEMORY), .source = &each->document};
    sink->take(sink, &lost);
    each->done.result = VERDICT_ERROR;
    each->done.counts.errors++;
}

static void report_entry(void *context, void *unit)
{
    const batch *job = ((const queue *)context)->job;
    entry *each = unit;
    validation *done = &each->done;
    if (!each->is_judged)
        read_entry(job, each);
    report_begin(job->shown_as, job->loaded->is_valid ? &job->loaded->rules : NULL,
                 &each->document);
    if (each->is_judged)
        play_back(each, &job->shown_as->sink);
    else
        judge_entry(job, each, &job->shown_as->sink);
    run_summary summary = {.result = done->result, .counts = done->counts, .as_of = done->as_of};
    if (done->trace_path.length) {
        summary.trace_path = buffer_string(&done->trace_path);
        summary.trace_hash = done->trace_hash.hex;
    }
    report_end(job->shown_as, &summary);
    validation_free(done);
    input_free(&each->document);
    job->after_each(job->context, summary.result);
}

void batch_run(const batch *job)
{
    queue waiting = {.job = job};
    pipeline stages = {&waiting, sizeof(entry), take_entry, judge_ahead, report_entry};
    size_t threads = job->count < job->work.threads ? job->count : job->work.threads;
    /* Signing may ask for a passphrase or a touch, which must come one at a time. */
    bool can_spread = job->shown_as->format->needs_only_findings && !job->where.signer;
    if (threads > 1 && can_spread && pipeline_run(&stages, threads))
        return;
    for (entry each = {0}; take_entry(&waiting, &each); each = (entry){0})
        report_entry(&waiting, &each);
}
