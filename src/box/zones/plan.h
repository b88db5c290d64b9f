/* This folder decides what an agent may reach, and confines nothing itself. Start with sandbox.h,
 * which has the settings, and then this header, which turns them into a plan: a list of paths with
 * what may be done to each. One plan feeds `check`, the mounts and Landlock.
 *
 * The plan's entries come from plan.c, from runtime.h with toolchains.h and installs.h, and from
 * hidden.h, blocked.h, traces.h, client_settings.h and view.h. layout.h finishes a plan for a box,
 * access.h decides on a path from it, and warnings.h lists the ways round it.
 *
 * The files named git*.h keep git usable in the box and harmless outside; git.h says how. doors.h
 * lists the ways through a box's wall, with hosts.h, secrets.h, requests.h and company_proxy.h.
 * surroundings.h, network_variables.h and made_up.h make the variables and files that a command
 * finds. */
#pragma once

#include "box/zones/sandbox.h"

#define HIDDEN_BY_SETTINGS "Hidden by the configuration"

/* What an entry does to its path. The runtime, read and write entries are grants, and the last four
 * kinds are locks, which take something away from a grant. Where two entries name one path, the
 * later kind is applied on top. */
typedef enum {
    ENTRY_LINK,    /* a link that leads to one of the others */
    ENTRY_RUNTIME, /* readable so that programs can start, though `check` refuses it */
    ENTRY_READ,
    ENTRY_WRITE,
    ENTRY_PINNED, /* a writable folder that cannot be renamed, since a lock lies beneath */
    ENTRY_FROZEN, /* never writable */
    ENTRY_MASKED, /* covered with a blank: a blocked program, or a pipe */
    ENTRY_HIDDEN, /* covered with a blank, so that it cannot be read */
} entry_kind;

const char *entry_kind_name(entry_kind kind);

typedef struct {
    entry_kind kind;
    const char *path;   /* resolved */
    const char *why;    /* a link's target; for the others, the reason that `check` gives */
    const char *source; /* the host's file that is shown at `path`; NULL if that is `path` itself */
} plan_entry;

typedef struct project_view project_view;

/* What one agent can reach. It borrows the sandbox, the agent and the view. */
typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    const project_view *view; /* NULL if the box shows the user's own files */
    arena pool;
    buffer entries;            /* of plan_entry */
    name_list program_folders; /* where blocked programs are looked for */
    name_list home_links;      /* paths under the caller's home that the private home links to */
    /* The next three list, for the warnings, what this plan should lock and cannot. */
    name_list open_traces;   /* folders of traces that hold something else which the agent needs */
    name_list left_readable; /* folders of traces, in mode "landlock" */
    name_list left_writable; /* files that the host obeys */
    const char *kept_home;   /* on the host; NULL for a fresh one */
    bool lacks_runtime;      /* it was made by plan_make_cautious() */
    bool failed;             /* memory ran out */
} plan;

/* Makes the plan of one agent, and changes nothing on disk. Whatever this returns, the caller ends
 * with plan_free(). */
bool plan_make(plan *reach, const sandbox *zones, const agent_settings *agent, fault *error);

/* The same for a box in which `view`, which may be NULL, stands in for the repository. */
bool plan_make_in_view(plan *reach, const sandbox *zones, const agent_settings *agent,
                       const project_view *view, fault *error);

/* As plan_make(), but without the runtime, which takes most of the time to find. The whole plan
 * allows all that this one does, and more, so what this one refuses must be asked of the whole plan
 * again. */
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

/* Adds an entry, with a copy of `path`. Like the functions below, it sets `failed` when memory runs
 * out. */
void plan_add(plan *reach, entry_kind kind, const char *path, const char *why);

/* Adds a read entry that shows the host's file `source` in place of the one at `path`. */
void plan_add_from(plan *reach, const char *path, const char *source, const char *why);

/* Adds a link entry for each known_link in `links`. */
void plan_add_links(plan *reach, const buffer *links);

/* Adds a copy of `name` to `list`, in the plan's arena, unless it is there already. */
void plan_remember(plan *reach, name_list *list, const char *name);

/* The first entry of that kind at or above `path`, or NULL. */
const plan_entry *plan_covering(const plan *reach, entry_kind kind, const char *path);

/* True if a runtime, read or write entry covers `path`. */
bool plan_shows(const plan *reach, const char *path);

/* True if a write entry covers `path`, and no frozen one does. It may still be hidden. */
bool plan_lets_write(const plan *reach, const char *path);

/* Drops the entries for which `is_kept` returns false. It sees the plan as it was before. */
void plan_keep_only(plan *reach, bool (*is_kept)(const plan *reach, const plan_entry *entry));

static inline bool entry_is_grant(const plan_entry *entry)
{
    return entry->kind == ENTRY_RUNTIME || entry->kind == ENTRY_READ || entry->kind == ENTRY_WRITE;
}

static inline bool entry_is_lock(const plan_entry *entry)
{
    return entry->kind >= ENTRY_PINNED;
}

/* Where a command starts: `current` if that is in the territory, else the territory's top. */
const char *plan_start_folder(const plan *reach, const char *current);
