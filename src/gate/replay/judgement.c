#include "gate/replay/judgement.h"

#include "base/system/file.h"
#include "gate/trace/comparer.h"
#include "gate/validate/validate.h"

#include <stdio.h>

/* Hands a policy the files of its trace, in the order in which it asked for them before. */
typedef struct {
    const recorded_attachment *next;
    shown lacking; /* the name of a file that was asked for and is not there, if any is */
} file_supply;

static bool is_recorded_as(const input *recorded, input_role role, const char *name)
{
    return recorded->role == role && strcmp(text_show(span_of(recorded->path)).text,
                                            text_show(span_of(file_base_name(name))).text) == 0;
}

static input fetch_from_trace(void *context, input_role role, const char *name)
{
    file_supply *supply = context;
    const input *recorded = supply->next ? &supply->next->file.source : NULL;
    if (!recorded || !is_recorded_as(recorded, role, name)) {
        supply->lacking = text_quote(span_of(name));
        return input_unreadable(role, span_of(name), SPAN("it is not in the trace"));
    }
    supply->next = supply->next->next;
    return recorded->unreadable
               ? input_unreadable(role, span_of(name), span_of(recorded->unreadable))
               : input_from_bytes(role, span_of(name), input_bytes(recorded));
}

static bool load_policy(const replaying *job, trace_opening *opening, loaded_policy *loaded)
{
    file_supply supply = {.next = opening->attachments};
    attachment_set files = {.fetch = fetch_from_trace, .context = &supply};
    loaded_policy_start_with(loaded, opening->policy.source, files, job->known);
    opening->policy.source = (input){0};
    if (loaded->error.kind == FAULT_OUT_OF_MEMORY)
        return reader_out_of_memory(job->in);
    /* Loading that an erratum corrected may ask for fewer files than the trace holds, or for
     * more. */
    if (errata_are_any(errata_since(loaded->rules.errata, job->replayed->revision)))
        return true;
    if (supply.lacking.text[0])
        diverge(job->in->found, DIVERGED_RESULT, 0, "the policy names %s, which the trace lacks",
                supply.lacking.text);
    if (supply.next)
        diverge(job->in->found, DIVERGED_RESULT, 0,
                "the trace holds %s, which the policy does not name",
                text_quote(span_of(supply.next->file.source.path)).text);
    return true;
}

/* Lists the rules whose findings were waived, as many as there is room for. */
typedef struct {
    finding_sink sink;
    shown *ids;
} waiver_tally;

static bool is_listed(const char *list, const char *id)
{
    size_t length = strlen(id);
    for (const char *at = list; (at = strstr(at, id)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

static void note_waived(finding_sink *sink, const finding *item)
{
    shown *ids = ((waiver_tally *)sink)->ids;
    if (item->status != STATUS_WAIVED)
        return;
    shown id = text_show(item->rule_id);
    size_t used = strlen(ids->text);
    bool fits = used + strlen(id.text) + sizeof ", , ..." < sizeof ids->text;
    if (!is_listed(ids->text, id.text) && !is_listed(ids->text, "..."))
        snprintf(ids->text + used, sizeof ids->text - used, "%s%s", used ? ", " : "",
                 fits ? id.text : "...");
}

static submission recorded_submission(const trace_opening *opening)
{
    return (submission){
        .document = &opening->document.source,
        .baseline = opening->options.baseline_format ? &opening->baseline.source : NULL,
        .as_of = opening->options.as_of,
        .references = &opening->references,
        .is_gated = opening->is_run,
    };
}

static void note_comparison(comparison compared, replayed_judgement *judged,
                            replay_result *replayed)
{
    judged->recorded_result = compared.result;
    judged->recorded_counts = compared.counts;
    replayed->has_other_wording |= compared.has_other_wording;
    errata_add_all(&replayed->errata, compared.errata);
}

static void recompute(const replaying *job, const trace_opening *opening,
                      const loaded_policy *loaded, replayed_judgement *judged)
{
    trace_comparer comparer;
    comparer_start(&comparer, job->in, job->replayed->revision);
    waiver_tally waived = {.sink.take = note_waived, .ids = &judged->waived_rules};
    finding_stream stream = {0};
    stream_add_sink(&stream, &comparer.sink);
    stream_add_sink(&stream, &waived.sink);
    submission work = recorded_submission(opening);
    const policy *rules = loaded->is_valid ? &loaded->rules : NULL;
    replay_observer *observer = job->pinned.pins.observer;
    if (observer) {
        observer->begin(observer, rules, work.document);
        stream_add_sink(&stream, &observer->sink);
    }
    judged->result = validate_into(&stream, loaded, work);
    judged->counts = stream.counts;
    judged->was_evaluated = true;
    if (observer)
        observer->end(observer, judged);
    closing_kind closing = opening->is_run ? CLOSING_RESULT : CLOSING_VERDICT;
    note_comparison(comparer_finish(&comparer, closing, judged->result, stream.counts, rules),
                    judged, job->replayed);
    stream_free(&stream);
}

/* Whether the document fails under the pinned policy itself. A pin that names no edition matches
 * any, but nobody may gain a pass by choosing an old one. */
static bool fails_as_pinned(const pinned_inputs *pinned, const trace_opening *opening)
{
    submission work = recorded_submission(opening);
    if (!work.as_of.is_valid)
        work.as_of = pinned->policy.rules.as_of;
    finding_stream stream = {0};
    verdict result = validate_into(&stream, &pinned->policy, work);
    stream_free(&stream);
    return result != VERDICT_PASS;
}

/* Answers for a trace of 0.1.0 whose policy does not load. Such a trace exists only if its policy
 * loaded then, so it either diverges or needs plugins, which it does not name. */
static bool report_legacy_policy(const loaded_policy *loaded, replay_result *replayed, fault *error)
{
    if (loaded->error.kind == FAULT_BAD_INPUT)
        return !diverge(&replayed->found, DIVERGED_RESULT, 1, "its policy no longer loads: %s",
                        loaded->error.message);
    *error = loaded->error;
    error->at = (position){0};
    return fault_add_context(error, "its policy needs the --plugins that it was run with");
}

bool replay_judgement(const replaying *job, trace_opening *opening, replayed_judgement *judged)
{
    judged->options = opening->options;
    if (!pinned_inputs_compare(&job->pinned, opening, judged,
                               opening->is_run ? NULL : job->in->found, job->culprit,
                               job->in->error))
        return false;
    loaded_policy loaded;
    bool ok = load_policy(job, opening, &loaded);
    if (ok && (loaded.is_valid || !opening->is_legacy))
        recompute(job, opening, &loaded, judged);
    else if (ok)
        ok = report_legacy_policy(&loaded, job->replayed, job->in->error);
    loaded_policy_free(&loaded);
    if (ok && job->pinned.pins.require_pass && judged->result == VERDICT_PASS &&
        judged->is_older_than_pin)
        judged->fails_newest = fails_as_pinned(&job->pinned, opening);
    return ok;
}
