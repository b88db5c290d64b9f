/* JSON Schema 2020-12, 2019-09, draft-07 and draft-06, applied to our own tree so that a violation
 * has a position and numbers stay exact. Nothing is fetched from a network.
 *
 * Start with the table in keywords.c. It says what value each keyword takes and which function
 * applies it, and all the rest follows from it:
 *
 *   compiling   compile.c makes the structs of tree.h. It gets text from documents.c, and
 *               leaves $schema to dialect.c, $id to resources.c and $ref to references.c.
 *   applying    walk.c goes through a schema's clauses. What each keyword does is in
 *               assertions.c, combinations.c and parts.c.
 *   describing  meta.c writes the meta-schemas, for a schema that refers to one. */
#pragma once

#include "model/check.h"

/* A compiled schema. It lives in the policy's pool and never changes. */
typedef struct schema schema;

/* Where a rule's schema comes from, as its `params` give it. Exactly one of `file` and
 * `inline_schema` is set. */
typedef struct {
    const value *file;
    const value *inline_schema; /* the schema itself, or text that holds it as JSON */
    const value *remotes;       /* a table from the start of a URL to a folder, or NULL */
    bool asserts_formats;       /* `format` is checked, and is no mere annotation */
} schema_source;

/* Compiles the schema, and every file that it refers to. Returns NULL with the setup's error
 * set. */
const schema *schema_compile(schema_source source, check_setup *setup);

/* The limits on work, which are shared by all the nodes that one rule judges. */
typedef struct {
    uint64_t steps_left;
    size_t suggestion_tries; /* the keys that were compared so far, for "did you mean" */
} schema_allowance;

/* Applies the schema to the context's node, and reports each violation at its own path. */
outcome schema_apply(const schema *compiled, check_context *context, schema_allowance *allowance);
