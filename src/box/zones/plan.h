/* What one agent can reach. One plan feeds `check`, the mounts and Landlock. */
#pragma once

#include "box/zones/sandbox.h"

#define HIDDEN_BY_SETTINGS "Hidden by the configuration"

/* Where two entries name one path, the later kind is applied on top. */
typedef enum {
    ENTRY_LINK,    /* a link that leads to one of the others */
    ENTRY_RUNTIME, /* readable so that programs can start, though `check` refuses it */
    ENTRY_READ,
    ENTRY_WRITE,
    ENTRY_PINNED, /* a writable folder that cannot be renamed, since a lock lies beneath */
    ENTRY_FROZEN, /* never writable */
    ENTRY_MASKED, /* a blocked program, or a pipe */
    ENTRY_HIDDEN,
} entry_kind;

const char *entry_kind_name(entry_kind kind);

typedef struct {
    entry_kind kind;
    const char *path;   /* resolved */
    const char *why;    /* a link's target; for the others, the reason that `check` gives */
    const char *source; /* the host's file that is shown at `path`; NULL if that is `path` itself */
} plan_entry;

typedef struct project_view project_view;

typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    const project_view *view; /* NULL if the box shows the user's own files */
    arena pool;
    buffer entries;            /* of plan_entry */
    name_list program_folders; /* where blocked programs are looked for */
    name_list home_links;      /* paths under the caller's home that the private home links to */
    /* These three are for the warnings. They list what a plan would lock, and this one does not. */
    name_list open_traces;   /* folders of traces that hold something else which the agent needs */
    name_list left_readable; /* folders of traces, in mode "landlock" */
    name_list left_writable; /* files that the host obeys */
    const char *kept_home;   /* on the host; NULL for a fresh one */
    bool lacks_runtime;
    bool failed; /* memory ran out */
} plan;

/* Whatever this returns, the caller ends with plan_free(). It changes nothing on disk. */
bool plan_make(plan *reach, const sandbox *zones, const agent_settings *agent, fault *error);

/* The same for a box in which `view`, which may be NULL, stands in for the repository. */
bool plan_make_in_view(plan *reach, const sandbox *zones, const agent_settings *agent,
                       const project_view *view, fault *error);

/* As plan_make(), but without the runtime, which takes most of the time to find. The whole plan
 * allows all that this one does, and more, so a refusal must be asked of that again. */
bool plan_make_cautious(plan *reach, const sandbox *zones, const agent_settings *agent,
                        fault *error);

void plan_free(plan *reach);

static inline size_t plan_count(const plan *reach)
{
    return reach->entries.length / sizeof(plan_entry);
}

static inline const plan_entry *plan_at(const plan *reach, size_t index)
{
    return (const plan_entry *)reach->entries.bytes + index;
}

/* Copies `path`. Sets `failed` when memory runs out. */
void plan_add(plan *reach, entry_kind kind, const char *path, const char *why);

/* Adds a read entry that shows the host's file `source` in place of the one at `path`. */
void plan_add_from(plan *reach, const char *path, const char *source, const char *why);

void plan_add_links(plan *reach, const buffer *links);
void plan_remember(plan *reach, name_list *list, const char *name);

/* The first entry of that kind at or above `path`, or NULL. */
const plan_entry *plan_covering(const plan *reach, entry_kind kind, const char *path);

/* True if a runtime, read or write entry covers `path`. */
bool plan_shows(const plan *reach, const char *path);

static inline bool entry_is_grant(const plan_entry *entry)
{
    return entry->kind == ENTRY_RUNTIME || entry->kind == ENTRY_READ || entry->kind == ENTRY_WRITE;
}

/* Where a command starts: `current` if that is in the territory, else the territory's top. */
const char *plan_start_folder(const plan *reach, const char *current);
