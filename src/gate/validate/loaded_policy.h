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

/* Reads the file of this name from the shelf, or from disk if `shelf` is NULL. The name of a policy
 * may also be that of a bundled one. */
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

/* Compiles the policy in `source`, which it takes over. The files that the policy names are read
 * from its folder. The caller ends with loaded_policy_free(), whatever this returns. */
bool loaded_policy_start(loaded_policy *loaded, input source, const registry *known);

/* The same, but unless `shelf` is NULL those files are taken from there, each by its
 * attachment_name(). */
bool loaded_policy_start_from(loaded_policy *loaded, input source, const file_shelf *shelf,
                              const registry *known);

/* The same, with the named files given by the caller. Replay takes them from a trace. */
bool loaded_policy_start_with(loaded_policy *loaded, input source, attachment_set files,
                              const registry *known);

/* Reads a file that the policy names. `name` is its attachment_name(). */
input loaded_policy_read_beside(const loaded_policy *loaded, input_role role, const char *name);

/* Adds the path of each file that loading read from disk, or tried to, the policy's own included.
 * The paths last as long as `loaded`. Returns false when memory runs out. */
bool loaded_policy_list_files(const loaded_policy *loaded, name_list *paths, arena *pool);

/* The date to judge by: `given` if it is valid, or else the policy's, which may be today's. */
moment loaded_policy_settle_date(const loaded_policy *loaded, moment given);

void loaded_policy_free(loaded_policy *loaded);
