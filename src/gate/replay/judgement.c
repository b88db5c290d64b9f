#include "gate/replay/judgement.h"

#include "base/system/file.h"
#include "gate/trace/comparer.h"
#include "gate/validate/validate.h"

#include <stdio.h>

/* Hands a policy the files of its trace, in the order in which it asked for them before. */
typedef struct {
    trace_reader *in;
    const recorded_attachment *next;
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
        diverge(supply->in->found, DIVERGED_RESULT, 0, "the policy names %s, which the trace lacks",
                text_quote(span_of(name)).text);
        return input_unreadable(role, span_of(name), SPAN("it is not in the trace"));
    }
    supply->next = supply->next->next;
    return recorded->unreadable
               ? input_unreadable(role, span_of(name), span_of(recorded->unreadable))
               : input_from_bytes(role, span_of(name), input_bytes(recorded));
}

static bool load_policy(const replaying *job, trace_opening *opening, loaded_policy *loaded)
{
    file_supply supply = {job->in, opening->attachments};
    attachment_set files = {.fetch = fetch_from_trace, .context = &supply};
    loaded_policy_start_with(loaded, opening->policy.source, files, job->known);
    opening->policy.source = (input){0};
    if (loaded->error.kind == FAULT_OUT_OF_MEMORY)
        return reader_out_of_memory(job->in);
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

static void recompute(const replaying *job, const trace_opening *opening,
                      const loaded_policy *loaded, replayed_judgement *judged)
{
    trace_comparer comparer;
    comparer_start(&comparer, job->in, job->replayed->messages_verified);
    waiver_tally waived = {.sink.take = note_waived, .ids = &judged->waived_rules};
    finding_stream stream = {0};
    stream_add_sink(&stream, &comparer.sink);
    stream_add_sink(&stream, &waived.sink);
    submission work = {
        .document = &opening->document.source,
        .baseline = opening->options.baseline_format ? &opening->baseline.source : NULL,
        .as_of = opening->options.as_of,
    };
    replay_observer *observer = job->pinned.pins.observer;
    if (observer) {
        observer->begin(observer, loaded->is_valid ? &loaded->rules : NULL, work.document);
        stream_add_sink(&stream, &observer->sink);
    }
    judged->result = validate_into(&stream, loaded, work);
    judged->counts = stream.counts;
    judged->was_evaluated = true;
    if (observer)
        observer->end(observer, judged);
    comparer_finish(&comparer, opening->is_run ? CLOSING_RESULT : CLOSING_VERDICT, judged->result,
                    stream.counts);
    stream_free(&stream);
}

/* A trace of 0.1.0 does not name its plugins, but it exists only if its policy loaded then. */
static bool accept_legacy_policy(const loaded_policy *loaded, replay_result *replayed, fault *error)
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
    divergences of_one_output = {0};
    if (!pinned_inputs_compare(&job->pinned, opening, judged,
                               opening->is_run ? &of_one_output : job->in->found, job->culprit,
                               job->in->error))
        return false;
    loaded_policy loaded;
    bool ok = load_policy(job, opening, &loaded);
    if (ok && (loaded.is_valid || !opening->is_legacy))
        recompute(job, opening, &loaded, judged);
    else if (ok)
        ok = accept_legacy_policy(&loaded, job->replayed, job->in->error);
    loaded_policy_free(&loaded);
    return ok;
}
