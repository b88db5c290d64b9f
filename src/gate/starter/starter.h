/* A first policy for a user's own table, as `vetbox init --from` drafts it.
 *
 * Start at starter.c, which runs each draft on its source before it offers it. pack_choice.c ranks
 * the bundled policies that read sheets, called packs here, and pack_policy.c drafts a policy that
 * extends one. For a table that no pack fits, survey.c looks at the cells, and own_policy.c and
 * own_rules.c draft from that. glance.c describes a file for a program that lets its user choose
 * instead. */
#pragma once

#include "model/input.h"
#include "model/registry.h"

/* A drafted policy. It starts zeroed, and the caller frees both buffers. */
typedef struct {
    buffer policy;  /* TOML */
    buffer remarks; /* lines for the user: what it was tried on, and what is still to settle */
} starter_draft;

/* Drafts a policy for `source`, which carries any --sheet and --column. `pack` names the bundled
 * policy to extend, or is NULL for whichever fits. Fails unless the draft reads its source and
 * checks something. */
bool starter_draft_make(const input *source, const char *pack, const registry *known,
                        starter_draft *result, fault *error);
