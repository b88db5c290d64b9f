/* The files from which Claude Code, Codex and Gemini CLI take their hooks. `vetbox hook --install`
 * writes some of them, and the others can switch a hook off. Whatever commands they name run later,
 * outside the box. */
#pragma once

#include "box/zones/plan.h"

/* Freezes such files where they exist: at the top of the project, the territory, the caller's home
 * and each folder of write_access. */
void client_settings_add_to_plan(plan *reach);

/* True if `path` ends in the name of such a file, or of the folder that holds one. */
bool client_settings_match(const char *path);
