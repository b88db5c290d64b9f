/* A reading is a whole path that a tool may take a written one for. Each agent tidies the paths
 * that its model writes in a way of its own, mostly after it has asked the hook. So the hook works
 * out every reading, and a call passes only if all of them do. */
#pragma once

#include "base/names.h"
#include "box/zones/path.h"

typedef enum { PATHS_OF_CLAUDE, PATHS_OF_CODEX, PATHS_OF_GEMINI } path_dialect;

/* Readings, as two lists of the same length. A zeroed one is empty. */
typedef struct {
    name_list written; /* what the model wrote, for a message */
    name_list paths;   /* absolute but not resolved; empty where that would be too long */
} reading_list;

/* What is needed to work out the readings of one call's paths. */
typedef struct {
    path_dialect dialect;
    const char *home, *folder; /* both absolute */
    arena *pool;
    fault *error;
} path_reader;

/* Adds every reading of `written`, the plainest first. */
bool readings_add(const path_reader *in, const char *written, reading_list *found);

/* Adds `path` as a reading of `written`, and again with each `..` struck out. */
bool readings_add_path(const path_reader *in, const char *written, const char *path,
                       reading_list *found);

/* The plainest reading: a leading ~ is the home, and a relative path starts at the folder. */
path_text reading_as_shell(const path_reader *in, const char *written);

/* Where a tool starts a command when it is given `written` as the folder. */
path_text reading_of_command_folder(const path_reader *in, const char *written);

/* True if Gemini CLI's `replace` finds nothing at `written`, and so searches for that name. */
bool reading_is_searched_for(const path_reader *in, const char *written);
