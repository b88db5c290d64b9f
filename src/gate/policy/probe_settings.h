/* A policy's [probe] table: the damage that its author declares free, since it gives another valid
 * document or one that no rule could tell from it. It has no bearing on a verdict. */
#pragma once

#include "gate/expr/expr.h"
#include "model/settings.h"

/* The kinds of damage, which docs/reference/probe.md describes. Users know them by damage_names.
 * The kinds before DAMAGE_TYPE change a value into another of its type. */
typedef enum {
    DAMAGE_NUDGED,
    DAMAGE_TENFOLD,
    DAMAGE_NEGATED,
    DAMAGE_DAY,
    DAMAGE_YEAR,
    DAMAGE_BLANK,
    DAMAGE_PLACEHOLDER,
    DAMAGE_FLIPPED,
    DAMAGE_UNKNOWN_ID,
    DAMAGE_OTHER_ID,
    DAMAGE_TYPE,
    DAMAGE_NULL,
    DAMAGE_REMOVED,
    DAMAGE_MISSPELT,
    DAMAGE_DROPPED,
    DAMAGE_DOUBLED,
    DAMAGE_EMPTIED,
    DAMAGE_KIND_COUNT,
} damage_kind;

/* Ends with NULL. */
extern const char *const damage_names[];

/* A bit for each kind. */
typedef uint32_t damage_set;

static inline damage_set damage_set_of(damage_kind kind)
{
    return (damage_set)1 << kind;
}

/* One entry of `free`. */
typedef struct {
    const selector *paths;
    size_t path_count;
    damage_set kinds;
    const expr *where; /* narrows the values that the paths pick; may be NULL */
    span reason;
} free_damage;

typedef struct {
    const free_damage *free;
    size_t free_count;
} probe_settings;

bool probe_settings_compile(settings_reader *in, const value *root, probe_settings *result);

/* The kinds of damage that the entry declares free for the value that `where` leads to, if the
 * entry's own condition holds of it. */
damage_set free_damage_at(const free_damage *entry, const trail *where);

/* Adds its paths and kinds, and then its reason. */
void free_damage_describe(buffer *out, const free_damage *entry);
