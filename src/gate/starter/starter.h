/* A first policy for a user's own table, as `vetbox init --from` drafts it.
 *
 * pack_policy.c drafts one that extends a bundled pack, and own_policy.c one for a table that no
 * pack fits. pack_choice.c ranks the packs, and starter.c runs each draft on its source before it
 * offers it. glance.c describes a file for a program that lets its user choose instead. */
#pragma once

#include "model/input.h"
#include "model/registry.h"

/* Starts zeroed. The caller frees both buffers. */
typedef struct {
    buffer policy;  /* TOML */
    buffer remarks; /* lines for the user: what it was tried on, and what is still to settle */
} starter_draft;

/* `source` carries any --sheet and --column. `pack` names the bundled policy to extend, or is NULL
 * for whichever fits. Fails unless the draft reads its source and checks something. */
bool starter_draft_make(const input *source, const char *pack, const registry *known,
                        starter_draft *result, fault *error);
