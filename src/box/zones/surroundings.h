/* What a command finds around it in place of the caller's own: variables, and made-up files. */
#pragma once

#include "box/zones/plan.h"

typedef struct {
    const char *home, *temporary, *git_settings, *start;
    const char *feedback, *brief; /* files; NULL where there is none */
    const char *outbox;           /* NULL if there is none */
} box_folders;

/* True if every box sets this variable, or passes it on. */
bool surroundings_is_reserved(const char *name);

/* The names of the caller's variables that are passed on. */
bool surroundings_passed_names(const plan *reach, arena *pool, name_list *names);

/* NAME=value, for exec. `attempt` is 0 unless the command is an agent's in a gated run. Any other
 * command that has an outbox verifies a change. */
bool surroundings_environment(const plan *reach, box_folders folders, size_t attempt, arena *pool,
                              name_list *variables);

/* Adds `text` with ${NAME} in place of the value of each variable of `env`, and of each key
 * of `secrets`. An agent can put a value into a path or a host's name, and a caller's shell into an
 * argument. */
void surroundings_add_without_secrets(const plan *reach, buffer *out, const char *text);

const char *surroundings_user_name(const plan *reach);
