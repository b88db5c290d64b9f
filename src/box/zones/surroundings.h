/* The environment of a command in the box: the caller's variables that are passed on, and those
 * that the box sets itself. */
#pragma once

#include "box/zones/plan.h"

/* The paths that the box's variables name. */
typedef struct {
    const char *home, *temporary, *git_settings, *start;
    const char *feedback, *brief; /* files; NULL where there is none */
    const char *outbox;           /* NULL if there is none */
} box_folders;

/* True if every box sets this variable, or passes it on. */
bool surroundings_is_reserved(const char *name);

/* Adds the names of the caller's variables that are passed on. Returns false when memory runs
 * out. */
bool surroundings_passed_names(const plan *reach, arena *pool, name_list *names);

/* Adds the command's variables, each as NAME=value. `attempt` is 0 unless the command is an agent's
 * in a gated run. Any other command that has an outbox verifies a change. Returns false when memory
 * runs out. */
bool surroundings_environment(const plan *reach, box_folders folders, size_t attempt, arena *pool,
                              name_list *variables);

/* Adds `text` with ${NAME} in place of the value of each variable of `env`, and of each key
 * of `secrets`. An agent can put a value into a path or a host's name, and a caller's shell into an
 * argument. */
void surroundings_add_without_secrets(const plan *reach, buffer *out, const char *text);

/* The user's name in the box: the caller's, or "agent". */
const char *surroundings_user_name(const plan *reach);
