#include "gate/validate/validate.h"

#include "gate/policy/evaluate.h"
#include "gate/validate/document.h"
#include "gate/validate/judging.h"

#include <stdio.h>

static bool check_policy(finding_stream *stream, const loaded_policy *loaded, moment as_of)
{
    fault error;
    if (loaded->is_valid && policy_is_ready(&loaded->rules, as_of, &error))
        return true;
    stream_fault(stream, &loaded->source, loaded->is_valid ? &error : &loaded->error);
    return false;
}

static bool take_references(finding_stream *stream, const loaded_policy *loaded, submission work,
                            read_references *further)
{
    const input *at_fault;
    fault error;
    bool ok = references_read(further, loaded, work.references, &at_fault, &error);
    if (!ok)
        stream_fault(stream, at_fault, &error);
    return ok;
}

static void judge_in_turn(judging *job, document_reader *in)
{
    while (!job->stream->is_full && document_reader_has_next(in)) {
        reading document;
        fault error;
        if (document_reader_next(in, &document, &error))
            judge_document(job, &document, &in->document_pool);
        else
            stream_fault(job->stream, in->source, &error);
    }
}

static void judge_documents(judging *job, document_reader *in)
{
    waivers_start(&job->waivers, job->rules, job->stream);
    fault error;
    if (!input_format_has_lines(job->format))
        judge_in_turn(job, in);
    else if (document_reader_open_lines(in, &error))
        judge_lines(job, in->lines.rest);
    else
        stream_fault(job->stream, in->source, &error);
    waivers_finish(&job->waivers);
    stream_set_document(job->stream, in->source);
}

verdict validate_into(finding_stream *stream, const loaded_policy *loaded, submission work)
{
    static const input_settings unmapped = {0};
    const input_settings *settings = loaded->is_valid ? &loaded->rules.input : &unmapped;
    document_reader documents = document_reader_of(work.document, work.baseline, settings);
    document_reader baseline = document_reader_of_baseline(work.document, work.baseline, settings);
    documents.as_of = baseline.as_of = work.as_of;
    reading earlier;
    read_references further = {0};
    judging job = {&loaded->rules,
                   work,
                   baseline.source ? &earlier : NULL,
                   .format = input_format_of(work.document),
                   .stream = stream,
                   .references = &further};
    stream_set_document(stream, work.document);
    stream->baseline = work.baseline;
    stream->references = work.references;
    stream->failures = allowance_for_rules(loaded->rules.rule_count);
    job.can_judge =
        check_policy(stream, loaded, work.as_of) && take_references(stream, loaded, work, &further);
    fault error;
    bool lacks_baseline = baseline.source && !document_reader_only(&baseline, &earlier, &error);
    job.can_judge &= !lacks_baseline;
    if (lacks_baseline && work.baseline)
        stream_fault(stream, work.baseline, &error);
    /* A sheet is not read if the policy failed to load. Without the policy's mapping of columns, a
     * sound table would draw errors that are not its fault. */
    if (loaded->is_valid || job.format->family != FAMILY_SHEET)
        judge_documents(&job, &documents);
    /* A file that is its own baseline has been read twice, and its fault is told once. */
    if (lacks_baseline && !stream->counts.errors)
        stream_fault(stream, work.document, &error);
    errata_add_all(&documents.errata, baseline.errata);
    errata_add_all(&documents.errata, further.errata);
    errata_add_all(&documents.errata, loaded->rules.errata);
    stream_show_errata(stream, documents.errata, (errata_reach){.kind = REACH_ALL});
    document_reader_free(&documents);
    document_reader_free(&baseline);
    read_references_free(&further);
    return gate_decide(loaded->rules.gate, stream->counts);
}

bool trace_destination_spares_policy(trace_destination where, const loaded_policy *loaded,
                                     fault *error)
{
    bool ok = trace_destination_spares(where, loaded->source.path, error);
    for (const attachment *file = loaded->files.first; ok && file; file = file->next)
        ok = trace_destination_spares(where, file->source.path, error);
    return ok;
}

static bool finish_trace(trace_writer *writer, finding_counts counts, validation *done)
{
    if (!trace_finish(writer, done->result, counts, &done->trace_error))
        return false;
    done->trace_hash = writer->links.last;
    done->trace_path = writer->path;
    writer->path = (buffer){0};
    return true;
}

/* Collects what a trace must record, besides the inputs, for replay to judge them alike. */
static judging_options options_of(submission work)
{
    const input *document = work.document;
    judging_options options = {
        .document_format = input_format_of(document),
        .baseline_format = work.baseline ? input_format_of(work.baseline) : NULL,
        .as_of = work.as_of,
    };
    snprintf(options.encoding, sizeof options.encoding, "%s",
             document->encoding ? document->encoding : "");
    snprintf(options.project, sizeof options.project, "%s",
             document->project ? document->project : "");
    snprintf(options.baseline_project, sizeof options.baseline_project, "%s",
             document->baseline_project ? document->baseline_project : "");
    snprintf(options.sheet, sizeof options.sheet, "%s", document->sheet ? document->sheet : "");
    for (; document->columns && document->columns[options.column_count]; options.column_count++)
        snprintf(options.columns[options.column_count], sizeof options.columns[0], "%s",
                 document->columns[options.column_count]);
    for (size_t i = 0; work.references && i < work.references->count; i++) {
        const reference *each = &work.references->each[i];
        reference_option *recorded = &options.references[options.reference_count++];
        memcpy(recorded->name, each->name, sizeof each->name);
        recorded->format = input_format_of(&each->source);
    }
    return options;
}

static input_set inputs_of(const loaded_policy *loaded, submission work)
{
    return (input_set){&loaded->source, loaded->files.first, work.baseline, work.document,
                       work.references};
}

static void validate_with_trace(finding_stream *stream, const loaded_policy *loaded,
                                submission work, trace_destination trace, validation *done)
{
    trace_writer writer;
    trace_header header = {.options = options_of(work), .plugins = loaded->plugins};
    bool is_open = trace_open(&writer, trace, &header, &done->trace_error);
    size_t other_sinks = stream->sink_count;
    if (is_open) {
        trace_add_inputs(&writer, inputs_of(loaded, work), work.threads > 1);
        stream_add_sink(stream, &writer.sink);
    }
    done->result = validate_into(stream, loaded, work);
    stream->sink_count = other_sinks;
    if (!is_open || !finish_trace(&writer, stream->counts, done)) {
        stream_fault(stream, NULL, &done->trace_error);
        done->result = VERDICT_ERROR;
    }
    trace_close(&writer);
}

void validate_document(const loaded_policy *loaded, submission work, finding_sink *sink,
                       trace_destination trace, validation *done)
{
    work.as_of = loaded_policy_settle_date(loaded, work.as_of);
    *done = (validation){.as_of = work.as_of};
    finding_stream stream = {0};
    stream_add_sink(&stream, sink);
    if (trace.file || trace.folder || trace.bytes)
        validate_with_trace(&stream, loaded, work, trace, done);
    else
        done->result = validate_into(&stream, loaded, work);
    done->counts = stream.counts;
    stream_free(&stream);
}

void validate_output(const loaded_policy *loaded, submission work, finding_sink *sink,
                     trace_writer *trace, validation *done)
{
    work.as_of = loaded_policy_settle_date(loaded, work.as_of);
    judging_options options = options_of(work);
    trace_begin_output(trace, span_of(work.document->path), &options);
    trace_add_inputs(trace, inputs_of(loaded, work), work.threads > 1);
    finding_stream stream = {0};
    stream_add_sink(&stream, sink);
    stream_add_sink(&stream, &trace->sink);
    *done = (validation){.result = validate_into(&stream, loaded, work), .as_of = work.as_of};
    done->counts = stream.counts;
    trace_end_output(trace, done->result, done->counts);
    stream_free(&stream);
}

void validation_free(validation *done)
{
    buffer_free(&done->trace_path);
}
