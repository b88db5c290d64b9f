/* Reads the references of one submission: the further documents, given with --ref, that rules
 * see. */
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

/* Reads each reference as the policy, which must be valid, declares it. This fails if one is not
 * declared, is missing or cannot be read. `*at_fault` is then the input that the error is about. */
bool references_read(read_references *self, const loaded_policy *loaded, const reference_set *given,
                     const input **at_fault, fault *error);

void read_references_free(read_references *self);

/* Adds a line for standard error about the baseline, and each reference, that no rule reads.
 * `family` is that of the document. */
void references_add_unused(buffer *out, const loaded_policy *loaded, submission work,
                           format_family family);
