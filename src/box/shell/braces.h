/* Brace expansion, which makes two words of a{b,c}. */
#pragma once

#include "base/error.h"
#include "base/names.h"

typedef struct {
    name_list words;
    size_t bytes; /* made so far, with the stages on the way */
} brace_result;

/* Fills `made`, which must be zeroed, with what `pattern` stands for. A backslash there protects
 * the next byte, and is kept. A range of numbers gives only its two ends, which are enough to judge
 * it by, however long it is. */
bool shell_expand_braces(const char *pattern, arena *pool, brace_result *made, fault *error);
