/* The references of one judgement, read as its policy declares them. */
#pragma once

#include "gate/validate/document.h"
#include "gate/validate/validate.h"

/* Starts zeroed. Whatever happens, end with read_references_free(). */
typedef struct {
    const value *by_name; /* an object, with null for each that is optional and was not given */
    size_t size;          /* in bytes */
    errata_set errata;
    document_reader *readers;
    size_t reader_count;
    arena pool;
} read_references;

/* Fails if one is not declared, is lacking or cannot be read. `*at_fault` is then the input that
 * the error is about. The policy is valid. */
bool references_read(read_references *self, const loaded_policy *loaded, const reference_set *given,
                     const input **at_fault, fault *error);

void read_references_free(read_references *self);

/* Adds a line for standard error about the baseline, and each reference, that no rule reads.
 * `family` is that of the document. */
void references_add_unused(buffer *out, const loaded_policy *loaded, submission work,
                           format_family family);
