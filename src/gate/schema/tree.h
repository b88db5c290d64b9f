/* The structs of a compiled schema. A schema is a list of clauses, one for each keyword that it
 * uses, and the clauses point to further schemas. */
#pragma once

#include "gate/schema/schema.h"

/* The groups into which 2020-12 sorts its keywords. A custom meta-schema may leave some out. */
typedef enum {
    VOCABULARY_CORE,
    VOCABULARY_APPLICATOR,
    VOCABULARY_UNEVALUATED,
    VOCABULARY_VALIDATION,
    VOCABULARY_META_DATA,
    VOCABULARY_FORMAT,
    VOCABULARY_CONTENT,
    VOCABULARY_COUNT,
} vocabulary;

/* The drafts that are supported. The newest comes first, so that it is the default. */
typedef enum { DRAFT_2020, DRAFT_2019, DRAFT_7, DRAFT_6, DRAFT_COUNT } schema_draft;

/* Sets of drafts, with a bit for each. */
enum {
    BEFORE_7 = 1 << DRAFT_6,
    BEFORE_2019 = BEFORE_7 | 1 << DRAFT_7,
    BEFORE_2020 = BEFORE_2019 | 1 << DRAFT_2019,
    SINCE_2020 = 1 << DRAFT_2020,
    SINCE_2019 = SINCE_2020 | 1 << DRAFT_2019,
};

static inline bool draft_is_in(schema_draft draft, unsigned drafts)
{
    return drafts >> draft & 1;
}

/* Which keywords a schema may use: those of its draft, less the vocabularies that are left out. */
typedef struct {
    unsigned left_out; /* a bit for each vocabulary */
    schema_draft draft;
} dialect;

/* A schema with an address of its own: a whole file, or a part with an $id. */
typedef struct {
    span uri; /* the address against which its references are resolved */
    const value *root;
    const attachment *file;            /* NULL if it stands in the policy or is built in */
    dialect speaks;                    /* the one that it is written in */
    hash_map anchors, dynamic_anchors; /* from names to schemas */
} resource;

/* The schema that has this anchor, or NULL. A map of anchors stays zeroed until its first entry. */
static inline const schema *anchors_get(const hash_map *anchors, span name)
{
    return anchors->pool ? hash_map_get(anchors, name) : NULL;
}

typedef struct keyword keyword;
typedef struct string_format string_format;

/* A set of types has a bit for each value_kind, and this further one for whole numbers. */
enum { TYPE_INTEGER = 1 << (VALUE_OBJECT + 1) };

/* A member whose schema has `const` or `enum`. Such a member often tells the choices of a union
 * apart, as in "kind": "task", so it is tested first. */
typedef struct tag {
    const struct tag *next;
    span key;
    const struct clause *test; /* that `const` or `enum` */
} tag;

/* One keyword of one schema, with its value compiled. The keyword's shape says which members are
 * set. */
typedef struct clause {
    const keyword *word;
    const value *given;               /* the keyword's value, as it is written */
    const struct clause *partners[2]; /* the clauses beside it that it reads, or NULL */
    const schema **schemas;           /* in the order of `given`; a reference has one */
    size_t count;                     /* of `schemas`, or of `values` */
    const tag *tags;                  /* of `properties` */
    union {
        unsigned types;
        uint64_t bound; /* the number that minItems and its kin give */
        const regex **patterns;
        const hash_map *by_name; /* to `schemas` */
        const value_map *values;
        const string_format *format; /* NULL if it is not asserted */
        span dynamic_anchor;         /* empty if the reference is static after all */
    };
} clause;

struct schema {
    const value *written;
    resource *home;  /* the resource that it is part of */
    clause *clauses; /* in the order of the table of keywords */
    size_t clause_count;
    bool has_unevaluated; /* it has unevaluatedItems or unevaluatedProperties */

    /* Only the compiler uses the rest: to list all schemas, and to search for endless
     * references. */
    struct schema *next;
    enum { UNSEEN, ON_PATH, LOOP_FREE } loop_search;
};
