/* Finding and loading vetbox.toml, and the settings of a run that has none. The result is a sandbox
 * with every path resolved. config_tables.h reads the file's tables. */
#pragma once

#include "base/digest.h"
#include "box/zones/sandbox.h"

#define CONFIG_NAME "vetbox.toml"

/* Reads the file at `path`, or if that is NULL the one that lies at or above the current folder.
 * Whatever this returns, the caller ends with sandbox_free(); `config_path` is set as soon as it
 * is known, for the error. */
bool config_load(sandbox *zones, const char *path, char *const *environment, fault *error);

/* The same for settings that a program made. `text` is a JSON object. It has `tables`, as in the
 * file but with an absolute project root, and the lists `frozen` and `packages`. */
bool config_from_json(sandbox *zones, const char *text, char *const *environment, fault *error);

/* Sets `found` to the vetbox.toml at or above the current folder, or to empty if there is none. It
 * fails if there are two, since an agent may have written the nearer one. */
bool config_find(path_text *found, fault *error);

/* As config_find(), but it takes `given` if that is not NULL, and fails if there is no file. */
bool config_choose(const char *given, path_text *found, fault *error);

/* Makes the sandbox of a run with no file. The current folder is both the project and the
 * territory. `agent` has the settings from flags, and is completed here. It stays the caller's. */
bool config_for_current_folder(sandbox *zones, agent_settings *agent, char *const *environment,
                               fault *error);

/* Loads just enough to tell where the agents of a command line could write. That is what the file
 * says; or if it does not load, the current folder; or if that can be no territory, nowhere. It
 * fails only when memory runs out. */
bool config_load_ground(sandbox *zones, const char *path, char *const *environment, fault *error);

/* Takes the digest of the file's present contents, by which a lasting box tells that the file has
 * changed. A file that cannot be read counts as empty, so this fails only when memory runs out. */
bool config_digest(const char *path, digest *found, fault *error);

/* Makes a sandbox with no project, which only knows the caller's home and state folder. */
bool config_for_state(sandbox *zones, char *const *environment, fault *error);

bool config_current_folder(path_text *current, fault *error);
