/* The policies that are compiled in, and their editions.
 *
 * `builtin:NAME@1` is the text that was first released, and never changes. A released policy is
 * corrected by adding an edition. Plain `builtin:NAME` is the newest. */
#pragma once

#include "model/input.h"

typedef struct {
    const char *name;
    const span *editions; /* the oldest first */
    size_t edition_count;
} bundled_policy;

/* scripts/embed_policies.py makes this from policies/. It ends with an entry that has no name. */
extern const bundled_policy bundled_policies[];

/* One edition of one bundled policy. */
typedef struct {
    const bundled_policy *of; /* NULL where this stands for no edition */
    size_t number;            /* from 1 */
} edition;

static inline span edition_text(edition chosen)
{
    return chosen.of->editions[chosen.number - 1];
}

static inline bool edition_is_newest(edition chosen)
{
    return chosen.number == chosen.of->edition_count;
}

static inline bool path_is_bundled(const char *path)
{
    return span_starts_with(span_of(path), SPAN(BUNDLED_PREFIX));
}

/* Finds a bundled policy by its bare name, with no prefix or edition. Returns NULL if there is
 * none. */
const bundled_policy *bundled_named(span name);

/* The edition that `builtin:NAME` or `builtin:NAME@N` names. */
bool edition_named(const char *path, edition *chosen, fault *error);

/* The edition that has exactly these bytes, if any has. */
edition edition_with_text(span text);
