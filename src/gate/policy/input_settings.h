/* A policy's [input] table: how its documents are read. */
#pragma once

#include "gate/sheet/mapping.h"
#include "model/settings.h"

/* The compiled table. For a policy with no [input], it is all zero. */
typedef struct {
    const char *encoding, *project; /* each may be NULL, and a flag comes before either */
    table_mapping table;
} input_settings;

bool input_settings_compile(settings_reader *in, const value *root, input_settings *result);
