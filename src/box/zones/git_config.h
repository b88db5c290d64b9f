/* Reads git's configuration files. Git itself is not asked: the supervisor runs no program that it
 * would have to find on PATH, in a repository that an agent has written to. */
#pragma once

#include "box/zones/sandbox.h"

/* One setting in a file of git's. */
typedef struct {
    const char *file;  /* where the setting stands */
    const char *name;  /* "section.key" in lower case, without any subsection */
    const char *value; /* with its quotes and escapes undone */
    bool is_trusted;   /* no agent can write its file, or one that included it */
} git_config_item;

/* Passes settings to `take`. Leave `files_read` and `failed` zeroed. */
typedef struct {
    const sandbox *zones;
    void (*take)(void *context, const git_config_item *item);
    void *context;
    /* Whether to read all that git might: conditional includes, and files behind an agent's links.
     * That suits a caller which only takes access away. */
    bool is_thorough;
    size_t files_read;
    bool failed; /* memory ran out */
} git_config_reader;

/* These read one file, or the system's and the caller's own. They pass on the settings in their
 * order, with those of included files in their place. */
void git_config_read(git_config_reader *reader, const char *path);
void git_config_read_callers(git_config_reader *reader);

/* True for a setting that names another file of settings. */
bool git_config_is_include(const git_config_item *item);

/* The absolute path that a value means. A relative one starts at `folder`. */
path_text git_config_path(const sandbox *zones, const char *folder, const char *value);

/* Where git looks for the caller's file of that name, such as ~/.config/git/ignore. */
path_text git_config_callers_file(const sandbox *zones, const char *name);

/* Adds `text` in quotes, as a value or a subsection is written. */
void git_config_add_quoted(buffer *out, const char *text);
