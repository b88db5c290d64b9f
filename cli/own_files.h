/* The files that one `validate` reads or writes as something other than a document. They may well
 * lie in a folder that it is to check, and must not be judged with the rest. */
#pragma once

#include "gate/validate/batch.h"

typedef struct {
    const batch *job;   /* with its policy, baseline, references and traces */
    const char *report; /* what --output names, or NULL */
    int standard_output;
} own_files;

/* `files` are own_files. This suits a document_list. */
bool own_files_include(const void *files, const char *path);
