#include "model/derived.h"

static void fill(derivation *from, derived_slot *slot, fault *error)
{
    static const fault out_of_memory = {FAULT_OUT_OF_MEMORY, .message = OUT_OF_MEMORY};
    if (slot->spec->compute(from, &slot->result, error))
        return;
    fault *kept = arena_alloc(from->pool, sizeof *kept);
    if (kept)
        *kept = *error;
    slot->failure = kept ? kept : &out_of_memory;
}

bool derived_get(derivation *from, const derived_spec *spec, const value **result, fault *error)
{
    derived_slot *slot = from->slots;
    while (slot->spec && slot->spec != spec)
        slot++;
    if (!slot->spec) {
        slot->spec = spec;
        fill(from, slot, error);
    }
    if (slot->failure)
        *error = *slot->failure;
    *result = slot->result;
    return !slot->failure;
}
