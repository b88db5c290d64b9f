/* The keywords of JSON Schema as data. Compiling, applying and the meta-schemas all come from the
 * one table in keywords.c, and shapes.c tests the values that keywords are given. */
#pragma once

#include "gate/schema/tree.h"

/* What a keyword's value must be. */
typedef enum {
    SHAPE_ANY,
    SHAPE_TEXT,
    SHAPE_FLAG,
    SHAPE_LIST,
    SHAPE_NUMBER,
    SHAPE_POSITIVE,
    SHAPE_COUNT,
    SHAPE_NAMES,
    SHAPE_NAMES_BY_NAME,
    SHAPE_FLAGS_BY_NAME,
    SHAPE_TYPES,
    SHAPE_CONSTANT,
    SHAPE_CHOICES,
    SHAPE_PATTERN,
    SHAPE_FORMAT,
    SHAPE_ID,
    SHAPE_ANCHOR,
    SHAPE_REFERENCE,
    SHAPE_SCHEMA, /* this and those after it hold schemas */
    SHAPE_SCHEMAS,
    SHAPE_SCHEMAS_BY_NAME,
    SHAPE_SCHEMAS_BY_PATTERN,
    SHAPE_NAMES_OR_SCHEMAS_BY_NAME,
} keyword_shape;

typedef struct walk walk;
typedef struct instance instance;

/* Applies one clause to an instance. Returns false if the instance breaks the clause, or if the
 * walk has stopped. */
typedef bool applier(walk *run, const clause *self, const instance *it);

/* One row of the table of keywords. */
struct keyword {
    const char *name;
    vocabulary belongs_to;
    keyword_shape shape;
    applier *apply;          /* NULL if it does nothing by itself */
    value_kind only_for;     /* VALUE_NULL if it applies to every kind */
    bool is_in_place;        /* its schemas apply to the instance itself, not to its parts */
    unsigned not_in;         /* the drafts that lack it */
    const char *partners[2]; /* keywords beside it that it reads */
};

/* The table of keywords, in the order in which they are applied. Its last row has no name. */
extern const keyword keywords[];

/* Whether a member with the keyword's name is that keyword. Before 2020-12 there are two named
 * `items`, which their values tell apart. */
bool keyword_is_meant(const keyword *word, schema_draft draft, const value *given);

/* The schema's first clause whose keyword is applied by this function, or NULL. */
const clause *schema_find_clause(const schema *node, applier *apply);

/* Whether a keyword's value has this shape. Any schemas inside the value are not looked into. */
bool shape_holds(keyword_shape shape, const value *given);
const char *shape_description(keyword_shape shape);

/* The set of types that a name such as "string" stands for, or 0 if it names no type. */
unsigned type_named(const value *name);
