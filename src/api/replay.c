#include "api/handles.h"

#include "base/memory.h"
#include "gate/replay/replay.h"
#include "gate/validate/today.h"

#include <unistd.h>

struct vetbox_replay {
    replay_result replayed;
};

/* A pin that was dropped in silence would let a forged trace through. */
static bool set_once(const char **place, const char *pinned)
{
    bool ok = pinned && !*place;
    *place = pinned;
    return ok;
}

static bool add_pin(replay_pins *pins, const char **as_of, vetbox_pin pin)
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
    case VETBOX_PIN_AS_OF:
        return set_once(as_of, pin.value);
    case VETBOX_PIN_PASS:
        pins->require_pass = true;
        return true;
    default:
        return false;
    }
}

static bool gather_pins(const vetbox_pin *pins, replay_pins *gathered, fault *error)
{
    const char *as_of = NULL;
    *gathered = (replay_pins){.environment = environ};
    for (; pins && pins->kind != VETBOX_PIN_END; pins++)
        if (!add_pin(gathered, &as_of, *pins))
            return fault_set(error, "a pin is of an unknown kind, is repeated or has no value");
    return !as_of || moment_read_as_of("as_of", as_of, &gathered->as_of, error);
}

vetbox_replay *vetbox_trace_replay(const char *path, const vetbox_pin *pins,
                                   const vetbox_registry *known, vetbox_error *error)
{
    replay_pins gathered;
    fault cause;
    if (!gather_pins(pins, &gathered, &cause))
        return api_fail(error, NULL, &cause);
    vetbox_replay *handle = memory_alloc(sizeof *handle);
    if (!handle)
        return api_refuse(error, OUT_OF_MEMORY);
    const char *culprit;
    if (replay_trace(path, gathered, registry_or_builtin(known), &handle->replayed, &culprit,
                     &cause))
        return handle;
    memory_free(handle);
    return api_fail(error, culprit, &cause);
}

vetbox_replay_status vetbox_replay_get_status(const vetbox_replay *handle)
{
    if (!handle || !replay_is_sound(&handle->replayed))
        return VETBOX_REPLAY_DIVERGED;
    return handle->replayed.messages_verified ? VETBOX_REPLAY_REPRODUCED
                                              : VETBOX_REPLAY_RESULTS_ONLY;
}

vetbox_verdict vetbox_replay_get_verdict(const vetbox_replay *handle)
{
    if (vetbox_replay_get_status(handle) == VETBOX_REPLAY_DIVERGED)
        return VETBOX_VERDICT_ERROR;
    return (vetbox_verdict)handle->replayed.result;
}

const char *vetbox_replay_get_signer(const vetbox_replay *handle)
{
    bool is_signed = vetbox_replay_get_status(handle) != VETBOX_REPLAY_DIVERGED &&
                     handle->replayed.signer.text[0];
    return is_signed ? handle->replayed.signer.text : NULL;
}

const char *vetbox_replay_get_problem(const vetbox_replay *handle, size_t index)
{
    if (!handle || index >= divergences_shown(&handle->replayed.found))
        return NULL;
    return handle->replayed.found.shown[index].message;
}

void vetbox_replay_free(vetbox_replay *handle)
{
    memory_free(handle);
}
