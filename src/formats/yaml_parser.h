/* One document of a YAML file, from libyaml's events to a tree. */
#pragma once

#include "formats/yaml_documents.h"
#include "model/reading.h"

/* What all the documents of one file have spent, and where errata are noted. */
typedef struct {
    size_t aliased_bytes, merged_bytes;
    errata_set *errata;
} yaml_account;

/* Parses one document into `result->root`. `part` lies in the text of `result->source`, from whose
 * start offsets are counted. */
bool yaml_parse(yaml_part part, yaml_account *account, arena *pool, reading *result, fault *error);
