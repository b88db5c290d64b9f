#include "gate/validate/judging.h"

#include "formats/reply_reader.h"
#include "gate/policy/derived_values.h"
#include "gate/policy/evaluate.h"
#include "gate/policy/offenders.h"
#include "gate/schedule/same_project.h"

#include <stdio.h>

/* Sends the reader's notes as findings. In an agent's output, a formula that cannot be checked
 * fails and does not only warn, since the agent could hide any figure behind one. */
static void report_notes(finding_stream *stream, const reading *document, bool is_gated)
{
    offender_lister lister = {.stream = stream};
    for (const reading_note *note = document->first_note; note; note = note->next) {
        char id[sizeof NOTE_ID_PREFIX + 12];
        snprintf(id, sizeof id, NOTE_ID_PREFIX "-%03u", (unsigned)note->kind);
        value at = value_make(VALUE_NULL, NULL, 0, note->offset);
        bool is_refused = is_gated && note->kind == NOTE_UNCHECKED_CELLS;
        finding_subject subject = {
            .rule_id = span_of(id),
            .severity = is_refused ? SEVERITY_FAIL : note_severity(note->kind),
            .at = &at,
            .has_offenders = note->row_count > 0,
        };
        bool lacks_memory = subject.has_offenders && stream->wants_offenders &&
                            !lister_list_note(&lister, note, &subject.offenders);
        if (lacks_memory)
            subject.offenders = (offender_list){0};
        buffer_add_string(&stream->message, lacks_memory ? OUT_OF_MEMORY : note->message);
        stream_emit(stream, &subject, lacks_memory ? OUTCOME_ERROR : OUTCOME_NOT_OK);
    }
    lister_free(&lister);
}

static void apply_policy(judging *job, derivation *derived)
{
    const reading *document = derived->document;
    expr_inputs inputs = {
        .derived = derived,
        .as_of = job->work.as_of,
        .format = document->family == job->format->family ? job->format->name : TABLE_REPLY_FORMAT,
        .size = document->size + (job->baseline ? job->baseline->size : 0) + job->references->size,
    };
    stream_set_values(job->stream, document->source);
    allowance_add_document(&job->stream->failures, document->size);
    waivers_turn_to(&job->waivers, inputs);
    report_notes(job->stream, document, job->work.is_gated);
    policy_evaluate(job->rules, inputs, job->work.threads, job->stream);
}

/* Merges the baseline into the document before any rule runs, so that an error is blamed on the
 * baseline. */
static bool take_baseline(derivation *derived, fault *error)
{
    const value *root;
    if (derived->baseline && !schedule_note_same_project(derived->document, derived->baseline,
                                                         derived->pool, &derived->errata))
        return fault_out_of_memory(error);
    return derived_get(derived, &derived_document, &root, error);
}

void judge_document(judging *job, reading *document, arena *pool)
{
    if (!job->can_judge)
        return;
    derivation derived = {document, job->baseline, .pool = pool, .refs = job->references->by_name};
    fault error;
    if (take_baseline(&derived, &error))
        apply_policy(job, &derived);
    else
        stream_fault(job->stream, job->work.baseline ? job->work.baseline : job->work.document,
                     &error);
    stream_show_errata(job->stream, derived.errata, (errata_reach){.kind = REACH_ALL});
}
