/* The files of policies/, compiled in by scripts/embed_policies.py. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t length;
} bundled_policy;

/* Ends with an entry that has no name. */
extern const bundled_policy bundled_policies[];
