/* The files that one `validate` reads or writes as something other than a document. They may well
 * lie in a folder that it is to check, and must not be judged with the rest. */
#pragma once

#include "gate/validate/batch.h"

typedef struct {
    const batch *job;   /* with its policy, baseline, references and traces */
    const char *report; /* what --output names, or NULL */
    int standard_output;
} own_files;

/* True if `path` is one of them. `files` points to an own_files, as a document_list's filter
 * needs. */
bool own_files_include(const void *files, const char *path);
