/* JSON Schema 2020-12, 2019-09, draft-07 and draft-06. Nothing is fetched from a network. */
#pragma once

#include "model/check.h"

/* It lives in the policy's pool and never changes. */
typedef struct schema schema;

/* Values of the policy. One of the first two is set. */
typedef struct {
    const value *file;
    const value *inline_schema; /* the schema itself, or text that holds it as JSON */
    const value *remotes;       /* a table from the start of a URL to a folder, or NULL */
    bool asserts_formats;
} schema_source;

/* Reads every file that the schema refers to. Returns NULL with the setup's error set. */
const schema *schema_compile(schema_source source, check_setup *setup);

/* What all the nodes of one rule share. */
typedef struct {
    uint64_t steps_left;
    size_t suggestion_tries;
} schema_allowance;

/* Reports each violation of the context's node, at its own path. */
outcome schema_apply(const schema *compiled, check_context *context, schema_allowance *allowance);
