/* What the parts of the compiler share. */
#pragma once

#include "gate/schema/keywords.h"

typedef struct {
    schema_source source;
    check_setup *setup;
    arena *pool;
    fault *error;
    hash_map resources; /* by address */
    hash_map compiled;  /* schemas, by where their value lies */
    schema *first, *last;
} compiler;

/* These return false. The second gives a place to the error that is already set. */
bool compiler_fail(compiler *in, const resource *home, const value *at, const char *format, ...)
    PRINTF_LIKE(4);
bool compiler_point_at(compiler *in, const resource *home, const value *at);

/* Zeroed memory, or NULL with the error set. */
void *compiler_alloc(compiler *in, size_t count, size_t size);

/* compile.c. References are left for later. Returns NULL on an error, as do those below. */
schema *compile_schema(compiler *in, const value *written, resource *home);
schema *find_compiled(const compiler *in, const value *written);

/* dialect.c: reads $schema, and refuses what would be misread in the dialect. */
bool dialect_read(compiler *in, const value *written, resource *home);
bool dialect_check(compiler *in, const value *written, const resource *home);

/* documents.c. Reading gives a resource that is neither known by its address nor compiled. */
resource *document_of_source(compiler *in);
resource *document_read(compiler *in, span address, const resource *from, const value *reference);

/* resources.c */
schema *resource_compile(compiler *in, resource *whole);

/* Reads $id, which may give the schema a new home, $schema and the anchors. */
bool resource_identify(compiler *in, schema *node);

/* references.c: links every reference, which may bring in more files, and refuses endless loops. */
bool references_resolve(compiler *in);
