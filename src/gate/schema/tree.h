/* A compiled schema. */
#pragma once

#include "gate/schema/schema.h"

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

/* The newest comes first, since it is the default. */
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

typedef struct {
    unsigned left_out; /* a bit for each vocabulary */
    schema_draft draft;
} dialect;

/* A schema with an address of its own: a whole file, or a part with an $id. */
typedef struct {
    span uri;
    const value *root;
    const attachment *file; /* NULL if it stands in the policy or is built in */
    dialect speaks;
    hash_map anchors, dynamic_anchors; /* to schemas */
} resource;

static inline const schema *anchors_get(const hash_map *anchors, span name)
{
    return anchors->pool ? hash_map_get(anchors, name) : NULL;
}

typedef struct keyword keyword;
typedef struct string_format string_format;

/* A bit for each value_kind, and one more. */
enum { TYPE_INTEGER = 1 << (VALUE_OBJECT + 1) };

/* A member that must have one of some values, as those have that tell a union's choices apart. */
typedef struct tag {
    const struct tag *next;
    span key;
    const struct clause *test;
} tag;

/* One keyword of one schema. Its shape says which members are set. */
typedef struct clause {
    const keyword *word;
    const value *given;
    const struct clause *partners[2]; /* those that its keyword names, where they are present */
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
    resource *home;
    clause *clauses; /* in the order of the table of keywords */
    size_t clause_count;
    bool has_unevaluated;

    /* While compiling. */
    struct schema *next;
    enum { UNSEEN, ON_PATH, LOOP_FREE } loop_search;
};
