/* Patterns in which * stands for any text, ? for one character, and ~ escapes either. */
#pragma once

#include "gate/formula/evaluation.h"

bool text_has_wildcards(span text);

/* Whether the pattern fits all of `text`, or with `is_prefix` its start. Case does not matter. */
bool wildcards_match(evaluation *run, span pattern, span text, bool is_prefix);
