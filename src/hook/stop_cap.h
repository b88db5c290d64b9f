/* Claude Code's cap on stops. Once hooks have blocked the end of a turn that many times, with no
 * use of a tool between, it lets the turn end whatever they say. A variable sets the number, and
 * the settings can hold that variable. */
#pragma once

#include "model/value.h"

#define STOP_CAP_VARIABLE "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"

enum { USUAL_STOP_CAP = 8 };

/* The cap that the variable sets with the value `text`, which is NULL if it is unset. SIZE_MAX
 * stands for no cap. */
size_t stop_cap_from_variable(const char *text);

/* The cap that Claude Code's `settings` set. */
size_t stop_cap_from_settings(const value *settings);
