/* TOML may add to a table long after it began, so tables stay pending, and are frozen into the
 * tree at the end. The rules on what may be reopened live here. */
#pragma once

#include "base/hash_map.h"
#include "formats/scanner.h"

/* How a table or a value came to be, which decides whether it may be reopened. */
typedef enum {
    PENDING_IMPLIED, /* a table that only a deeper header has named so far */
    PENDING_HEADED,  /* a table with its own [header] */
    PENDING_DOTTED,  /* a table that a dotted key made */
    PENDING_TABLES,  /* the list that [[headers]] add to */
    PENDING_VALUE,   /* finished, as inline tables and arrays are too */
} pending_kind;

/* A table, a list of tables or a value, with its children in order. */
typedef struct pending {
    pending_kind kind;
    size_t depth;
    value key;
    value contents; /* only its offset counts until it is frozen */
    struct pending *first, *last, *next;
} pending;

/* All that is pending in one file. Set `in`, and end with pending_set_free(). */
typedef struct {
    scanner *in;
    arena pool;
    hash_map by_parent_and_key;
    buffer lookup; /* scratch space for a key of that map */
} pending_set;

/* Makes the root table, or an inline one. Every function here that returns a pointer returns NULL,
 * with the scanner's error set, if TOML forbids the step. */
pending *pending_new_table(pending_set *unfrozen, size_t depth);

/* Steps through `key` on the way to the last part of a header or of a dotted key. */
pending *pending_enter_for_header(pending_set *unfrozen, pending *parent, const value *key);
pending *pending_enter_for_dotted_key(pending_set *unfrozen, pending *parent, const value *key);

/* These take the last part of [a.header], of [[a.header]], and of a key. `offset` is the
 * header's. */
pending *pending_define_table(pending_set *unfrozen, pending *parent, const value *key,
                              size_t offset);
pending *pending_append_table(pending_set *unfrozen, pending *parent, const value *key,
                              size_t offset);
pending *pending_define_value(pending_set *unfrozen, pending *parent, const value *key);

/* Makes the tree of a finished table. */
bool pending_freeze(pending_set *unfrozen, const pending *unfinished, value *result);
void pending_set_free(pending_set *unfrozen);
