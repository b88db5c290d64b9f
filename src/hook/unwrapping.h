/* Gemini CLI takes a wrapper such as `bash -c` or `cmd /c` off a line, and gives the rest to its
 * own shell. That can run a command which a shell would only have passed on as arguments. */
#pragma once

#include "base/error.h"

/* Fails if `line` would do something else without its wrapper than a shell would do with it. */
bool unwrapping_check(const char *line, fault *error);
