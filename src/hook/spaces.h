/* White space as the agents' own languages define it. text_trimmed() also takes off characters
 * that they keep, such as a zero-width space, and would so name another file. */
#pragma once

#include "base/span.h"

/* Takes white space off both ends, as Claude Code and Gemini CLI do. */
span spaces_trim_as_javascript(span text);

/* Takes white space off the end, as Codex does. */
span spaces_trim_end_as_rust(span text);
