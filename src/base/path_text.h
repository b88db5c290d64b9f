/* A path that can be passed and returned by value, with nothing to free. */
#pragma once

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} path_text;
