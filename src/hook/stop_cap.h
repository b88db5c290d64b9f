/* Claude Code lets a turn end, whatever its hooks say, once they have blocked that a number of
 * times with no use of a tool between. A variable sets the number, and its settings can hold it. */
#pragma once

#include "model/value.h"

#define STOP_CAP_VARIABLE "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"

enum { USUAL_STOP_CAP = 8 };

/* The cap that this value of the variable sets, which may be NULL. SIZE_MAX stands for none. */
size_t stop_cap_from_variable(const char *text);

/* The cap that Claude Code's `settings` set. */
size_t stop_cap_from_settings(const value *settings);
