/* This folder is a policy's [shape]: every key that a document may have, and what each holds.
 *
 * Start with the types here. compile.c fills them from the policy's tables. fit.c holds a document
 * against them, reports each misfit, and makes the copy that the rules then judge. It asks
 * plain_values.c about single values, and near_keys.c about unknown keys. docs/reference/shapes.md
 * describes shapes for users. */
#pragma once

#include "base/hash_map.h"
#include "model/settings.h"

#define SHAPE_ID_PREFIX "SHAPE"

/* The findings of a shape. Their order gives their ids, as in SHAPE-002. */
typedef enum {
    SHAPE_FITS,
    SHAPE_UNKNOWN_KEY,
    SHAPE_MISSING_KEY,
    SHAPE_WRONG_VALUE,
    SHAPE_SAYS_NOTHING,
    SHAPE_REPEATS,
} shape_finding;

/* The types that hold no other values. */
typedef enum {
    PLAIN_TEXT,
    PLAIN_FILLED, /* text that is neither blank nor a placeholder */
    PLAIN_ID,     /* text that is not blank, or a whole number */
    PLAIN_NUMBER,
    PLAIN_INTEGER,
    PLAIN_BOOLEAN,
    PLAIN_DATE,
    PLAIN_NONE, /* the field takes only a table */
} plain_type;

typedef struct shape_table shape_table;

/* One key of a table. If it holds a list, the type and the limits on values apply to each item. */
typedef struct {
    span key, description;
    plain_type plain;
    const shape_table *table; /* the shape of an object there; it may have a plain type too */
    bool is_optional, is_list, is_nonempty, is_unique;
    const value *allowed, *min, *max; /* each may be NULL */
    const value *also;                /* a list of other names that writers give it, or NULL */
} shape_field;

/* The shape of one object. */
struct shape_table {
    const shape_field *fields;
    size_t count;
    hash_map by_key;
    size_t size, height; /* its fields and levels, with those of the tables that it holds */
};

/* Compiles the [shape] of the policy `root`, and gives its table `document`. With no [shape], that
 * is left as it is. */
bool shape_compile(settings_reader *in, const value *root, const shape_table **document);

/* Sends a finding for each misfit of `root`, and sets `fits` if there is none.
 *
 * `fitted` gets a copy on which rules can go on to find the other faults. Null members and unknown
 * keys are left out. A misnamed key gets its name, and a value whose meaning is plain, such as "12"
 * for 12, its right form. Any other wrong member is left out if it is required. If it is optional
 * it stays as it is, or rules would go by its default. A wrong item of a list becomes an empty
 * object or null, which keeps the others' places.
 *
 * Returns false when memory runs out. */
bool shape_fit(const shape_table *document, const value *root, finding_stream *stream, arena *pool,
               value *fitted, bool *fits);
