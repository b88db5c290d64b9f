/* What the files of the schema compiler share. A function here that fails sets the compiler's
 * error, and returns false or NULL. */
#pragma once

#include "gate/schema/keywords.h"

/* The state of compiling one rule's schema. */
typedef struct {
    schema_source source;
    check_setup *setup;
    arena *pool;
    fault *error;
    hash_map resources;   /* by address */
    hash_map compiled;    /* schemas, by the address in memory of their value */
    schema *first, *last; /* every schema that has been compiled, in order */
} compiler;

/* Sets the error, and places it at the value `at` of the resource `home`. */
bool compiler_fail(compiler *in, const resource *home, const value *at, const char *format, ...)
    PRINTF_LIKE(4);
/* Gives such a place to an error that is already set. */
bool compiler_point_at(compiler *in, const resource *home, const value *at);

/* Zeroed memory, or NULL with the error set. */
void *compiler_alloc(compiler *in, size_t count, size_t size);

/* Compiles a value and the schemas inside it, unless that has been done. References are linked
 * later, by references_resolve(). */
schema *compile_schema(compiler *in, const value *written, resource *home);
/* The schema that was compiled from this very value, or NULL, which is no error. */
schema *find_compiled(const compiler *in, const value *written);

/* Sets the dialect of `home` from the schema's $schema, if it has one. */
bool dialect_read(compiler *in, const value *written, resource *home);
/* Refuses any member of the schema that its dialect would ignore or misread. */
bool dialect_check(compiler *in, const value *written, const resource *home);

/* These read the rule's own schema, and the one at an address that `reference` in `from` names. The
 * resource is not compiled yet, and other references cannot find it until it is. */
resource *document_of_source(compiler *in);
resource *document_read(compiler *in, span address, const resource *from, const value *reference);

/* Makes a document known by its address, and compiles its root. */
schema *resource_compile(compiler *in, resource *whole);

/* Reads a schema's $id, $schema and anchors. An $id may make the schema a resource of its own. */
bool resource_identify(compiler *in, schema *node);

/* Links every reference to its target, which may bring in more files, and refuses endless loops. */
bool references_resolve(compiler *in);
