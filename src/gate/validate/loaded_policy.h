/* A policy with its source and the files that it names. One that failed to load is still reported
 * and traced. */
#pragma once

#include "base/names.h"
#include "gate/policy/policy.h"

/* The first member of anything that holds files in memory, in place of the disk. */
typedef struct file_shelf {
    /* The result has no bytes if no file has this name. */
    span (*find)(const struct file_shelf *self, const char *name);
} file_shelf;

/* The file of this name on the shelf, or on disk if `shelf` is NULL. A policy may be bundled. */
input shelf_take(const file_shelf *shelf, input_role role, const char *name);

typedef struct {
    input source;
    attachment_set files;    /* as far as loading got */
    plugin_list plugins;     /* those of its registry, which must outlast it */
    const file_shelf *shelf; /* only while it loads */
    arena pool;
    bool is_valid;
    policy rules; /* if valid */
    fault error;  /* if not */
} loaded_policy;

/* Reads a file, or the bundled policy that `builtin:NAME` or `builtin:NAME@N` names. */
input policy_input(const char *path);

/* Takes over `source`, and reads the files that it names from its folder. The caller ends with
 * loaded_policy_free(), whatever this returns. */
bool loaded_policy_start(loaded_policy *loaded, input source, const registry *known);

/* The same, but unless `shelf` is NULL those files are taken from there, each by its
 * attachment_name(). */
bool loaded_policy_start_from(loaded_policy *loaded, input source, const file_shelf *shelf,
                              const registry *known);

/* The same with the files from elsewhere. */
bool loaded_policy_start_with(loaded_policy *loaded, input source, attachment_set files,
                              const registry *known);

/* Reads the file that has this attachment_name(). */
input loaded_policy_read_beside(const loaded_policy *loaded, input_role role, const char *name);

/* Adds the path of each file that loading read from disk, or tried to, the policy's own included.
 * The paths last as long as `loaded`. Returns false when memory runs out. */
bool loaded_policy_list_files(const loaded_policy *loaded, name_list *paths, arena *pool);

/* The date to judge by: `given` if it is valid, or else the policy's, which may be today's. */
moment loaded_policy_settle_date(const loaded_policy *loaded, moment given);

void loaded_policy_free(loaded_policy *loaded);
