/* Replaying a trace with a caller's pins, and telling the outcome. */
#include "api/handles.h"

#include "base/environment.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "gate/replay/shown.h"

#include <unistd.h>

_Static_assert((int)VETBOX_TRACE_SUPERSEDED == REPLAY_SUPERSEDED &&
                   (int)VETBOX_TRACE_CORRECTED == REPLAY_CORRECTED &&
                   (int)VETBOX_TRACE_REWORDED == REPLAY_REWORDED &&
                   (int)VETBOX_TRACE_IDENTICAL == REPLAY_IDENTICAL,
               "public and internal values are converted by a cast");

struct vetbox_replay {
    replay_result *replayed;
    output report; /* empty unless one was asked for */
};

/* Fails for a pin that has no value or is repeated. One that was dropped in silence would let a
 * forged trace through. */
static bool set_once(const char **place, const char *pinned)
{
    bool ok = pinned && !*place;
    *place = pinned;
    return ok;
}

static bool add_pin(replay_pins *pins, vetbox_pin pin)
{
    switch (pin.kind) {
    case VETBOX_PIN_POLICY:
        return set_once(&pins->policy, pin.value);
    case VETBOX_PIN_DOCUMENT:
        return set_once(&pins->document, pin.value);
    case VETBOX_PIN_HASH:
        return set_once(&pins->last_hash, pin.value);
    case VETBOX_PIN_SIGNERS:
        return set_once(&pins->signers, pin.value);
    case VETBOX_PIN_BASELINE:
        return set_once(&pins->baseline, pin.value);
    case VETBOX_PIN_BASELINE_PROJECT:
        return set_once(&pins->baseline_project, pin.value);
    case VETBOX_PIN_AS_OF:
        return set_once(&pins->as_of, pin.value);
    case VETBOX_PIN_FORMAT:
        return set_once(&pins->input_format, pin.value);
    case VETBOX_PIN_COMMIT:
        return set_once(&pins->commit, pin.value);
    case VETBOX_PIN_PASS:
        pins->require_pass = true;
        return true;
    default:
        return false;
    }
}

/* Sorts the caller's list into `gathered`. `references` is zeroed room for LIMIT_REFERENCES pins
 * and a NULL. */
static bool gather_pins(const vetbox_pin *pins, replay_pins *gathered, const char **references,
                        fault *error)
{
    size_t count = 0;
    for (; pins && pins->kind != VETBOX_PIN_END; pins++) {
        if (pins->kind == VETBOX_PIN_REFERENCE && pins->value && count < LIMIT_REFERENCES)
            references[count++] = pins->value;
        else if (!add_pin(gathered, *pins))
            return fault_set(error, "a pin is of an unknown kind, is repeated or has no value");
    }
    gathered->references = count ? references : NULL;
    return true;
}

/* Replays the trace, and keeps a report unless `format` is NULL. */
static bool replay_into(vetbox_replay *handle, trace_source source, replay_pins pins,
                        const char *format, const registry *known, vetbox_error *error)
{
    const char *culprit = NULL;
    fault cause;
    size_t index;
    if (!format)
        handle->replayed = replay_trace(source, pins, known, &culprit, &cause);
    else if (choice_find("format", replay_format_at, format, &index, &cause))
        handle->replayed = replay_and_report(source, pins, known, (replay_format)index,
                                             &handle->report, &culprit, &cause);
    if (!handle->replayed)
        return api_fail(error, culprit, &cause);
    buffer_string(&handle->report.pending);
    return !handle->report.pending.failed || api_refuse(error, OUT_OF_MEMORY);
}

vetbox_replay *vetbox_input_replay(const vetbox_input *trace, const vetbox_pin *pins,
                                   const vetbox_input *files, const char *format,
                                   const vetbox_registry *known, vetbox_error *error)
{
    if (!trace || !trace->name)
        return api_refuse(error, "there is no trace");
    input_shelf given = api_shelf(files);
    replay_pins gathered = {
        .as_of_name = "as_of", .environment = environ, .shelf = files ? &given.shelf : NULL};
    fault cause;
    const char *references[LIMIT_REFERENCES + 1] = {0};
    if (!gather_pins(pins, &gathered, references, &cause))
        return api_fail(error, NULL, &cause);
    vetbox_replay *handle = memory_alloc(sizeof *handle);
    if (!handle)
        return api_refuse(error, OUT_OF_MEMORY);
    *handle = (vetbox_replay){.report.descriptor = OUTPUT_IN_MEMORY};
    trace_source source = {trace->name, {trace->bytes, trace->length}};
    if (replay_into(handle, source, gathered, format, registry_or_builtin(known), error))
        return handle;
    vetbox_replay_free(handle);
    return NULL;
}

vetbox_replay *vetbox_trace_replay(const char *path, const vetbox_pin *pins,
                                   const vetbox_registry *known, vetbox_error *error)
{
    return vetbox_input_replay(&(vetbox_input){.name = path}, pins, NULL, NULL, known, error);
}

const char *vetbox_replay_get_report(const vetbox_replay *handle)
{
    return handle && handle->report.pending.length ? handle->report.pending.bytes : NULL;
}

vetbox_replay_outcome vetbox_replay_get_outcome(const vetbox_replay *handle)
{
    return handle ? (vetbox_replay_outcome)replay_outcome_of(handle->replayed)
                  : VETBOX_TRACE_DIVERGED;
}

/* A program may take any status but VETBOX_REPLAY_DIVERGED for a success, so a superseded trace has
 * that status too. */
vetbox_replay_status vetbox_replay_get_status(const vetbox_replay *handle)
{
    if (!handle || !replay_is_sound(handle->replayed))
        return VETBOX_REPLAY_DIVERGED;
    return replay_are_messages_verified(handle->replayed) ? VETBOX_REPLAY_REPRODUCED
                                                          : VETBOX_REPLAY_RESULTS_ONLY;
}

static bool has_diverged(const vetbox_replay *handle)
{
    return vetbox_replay_get_outcome(handle) == VETBOX_TRACE_DIVERGED;
}

vetbox_verdict vetbox_replay_get_verdict(const vetbox_replay *handle)
{
    if (vetbox_replay_get_status(handle) == VETBOX_REPLAY_DIVERGED)
        return VETBOX_VERDICT_ERROR;
    return (vetbox_verdict)handle->replayed->result;
}

vetbox_verdict vetbox_replay_get_recorded_verdict(const vetbox_replay *handle)
{
    return has_diverged(handle) ? VETBOX_VERDICT_ERROR
                                : (vetbox_verdict)handle->replayed->recorded_result;
}

vetbox_verdict vetbox_replay_get_current_verdict(const vetbox_replay *handle)
{
    return has_diverged(handle) ? VETBOX_VERDICT_ERROR : (vetbox_verdict)handle->replayed->result;
}

vetbox_erratum vetbox_replay_get_erratum(const vetbox_replay *handle, size_t index)
{
    const erratum *met = handle ? replay_erratum_at(handle->replayed, index) : NULL;
    return met ? (vetbox_erratum){met->name, met->revision, met->sentence} : (vetbox_erratum){0};
}

vetbox_edition vetbox_replay_get_edition(const vetbox_replay *handle, size_t index)
{
    if (has_diverged(handle) || index >= handle->replayed->judgement_count)
        return (vetbox_edition){0};
    edition used = handle->replayed->judgements[index].bundled;
    return used.of ? (vetbox_edition){used.of->name, used.number, used.of->edition_count}
                   : (vetbox_edition){0};
}

const char *vetbox_replay_get_signer(const vetbox_replay *handle)
{
    bool is_signed = vetbox_replay_get_status(handle) != VETBOX_REPLAY_DIVERGED &&
                     handle->replayed->signer.text[0];
    return is_signed ? handle->replayed->signer.text : NULL;
}

const char *vetbox_replay_get_problem(const vetbox_replay *handle, size_t index)
{
    return handle ? replay_problem_at(handle->replayed, index) : NULL;
}

void vetbox_replay_free(vetbox_replay *handle)
{
    if (!handle)
        return;
    memory_free(handle->replayed);
    output_free(&handle->report);
    memory_free(handle);
}
