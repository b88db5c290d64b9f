/* The sandbox: the zones and agents of a project, as vetbox.toml or a caller gives them. An agent's
 * territory is the folder in which it works, and the framework is what no agent may see. */
#pragma once

#include "base/names.h"
#include "box/zones/path.h"

/* vetbox's own folder at the project root, which holds traces and locks. */
#define OWN_FOLDER ".vetbox"

/* The kind of state that holds the private copies; see sandbox_state_folder(). */
#define STATE_OF_CHANGES "changes"

/* The limits on an agent's box. In each, 0 means no limit. */
typedef struct {
    size_t seconds, processes, memory_mb, file_mb;
    size_t total_memory_mb, cpu_percent; /* for all processes together; 100 is one processor */
} agent_limits;

/* True if there is a limit on all of a box's processes together. */
static inline bool agent_has_whole_limits(const agent_limits *limits)
{
    return limits->total_memory_mb || limits->cpu_percent;
}

/* The time limit that holds when a caller asks for one. A request can shorten the configured time,
 * and never lengthen it. */
static inline size_t agent_shorter_time(size_t configured, size_t requested)
{
    return requested && (!configured || requested < configured) ? requested : configured;
}

/* A key that stays outside the box, and the service that it is for. See secrets.h. */
typedef struct {
    const char *name;
    const char *env;       /* the variable that holds the key outside, and a stand-in inside */
    const char *other_env; /* a second such variable, or NULL */
    const char *url;
    const char *url_env; /* the variable that holds the address to call, inside the box */
    const char *header;  /* with {} for the key */
    name_list allow;     /* the requests that get the key; see requests.h */

    /* Only built-in services have these. */
    bool follows_callers_url;  /* the caller's own `url_env`, if it is set, replaces `url` */
    const char *version;       /* a path, such as /v1, that its clients expect in the address */
    const char *keys_in_query; /* parameters in which it would take a key too, apart by spaces */
} secret_settings;

/* A path as the configuration spells it, and as it resolves. */
typedef struct {
    const char *written, *resolved;
} configured_path;

/* The baseline or a reference of an output. No agent can write it. */
typedef struct {
    const char *name; /* of a reference */
    configured_path at;
    const struct gated_output *released_by; /* NULL unless it is a release */
} ground_path;

/* A file that an agent writes and the gate judges, with all that the verdict rests on. */
typedef struct gated_output {
    configured_path file, policy;
    configured_path release; /* both NULL if it has none */
    ground_path baseline;    /* both its paths NULL if it has none */
    ground_path *refs;
    size_t ref_count;
} gated_output;

/* A command that verifies a change, in a box of its own. */
typedef struct {
    const char *name;
    name_list command;        /* a program and its arguments; or else */
    const char *command_line; /* for a shell */
    bool has_host_network;
    name_list hosts;
    name_list reveal; /* paths that it may read, and no agent or other command may */
} verify_settings;

/* The settings of a gated change. The agent works in a private copy, and what it changed there
 * lands on a branch if it passes. */
typedef struct {
    gated_output output; /* the gate judges the change as one more output; it has no release */
    const char *branch;
    verify_settings *verify;
    size_t verify_count;
} change_settings;

/* One table [agents.NAME]. */
typedef struct {
    const char *name;
    const char *territory;
    name_list read_access, write_access;
    name_list env; /* the names of the caller's variables that it gets */
    bool keeps_home;
    bool reads_only_listed; /* it reads its grants, and not the whole project */
    bool has_host_network;
    name_list hosts;   /* that the proxy lets it reach */
    name_list secrets; /* by name */
    name_list ports;   /* to publish; see published_port_parse() */
    agent_limits limits;

    name_list command;        /* for a run that is given none; or else */
    const char *command_line; /* for a shell */
    size_t attempts;
    gated_output *outputs;
    size_t output_count;
    change_settings *change; /* NULL if it writes the user's own files */
} agent_settings;

/* How many documents the gate judges after each attempt. */
static inline size_t agent_judged_count(const agent_settings *agent)
{
    return agent->output_count + (agent->change != NULL);
}

/* The document at `index` among those that the gate judges. The outputs come first, and then any
 * change. */
static inline gated_output *agent_judged_at(const agent_settings *agent, size_t index)
{
    return index < agent->output_count ? &agent->outputs[index] : &agent->change->output;
}

/* Mode full has namespaces, mounts and Landlock. The weaker mode landlock has no namespaces or
 * mounts. */
typedef enum { MODE_FULL, MODE_LANDLOCK } box_mode;

/* A link that a configured path passes through. The box needs it for that spelling to work. */
typedef struct {
    const char *path, *target;
} known_link;

/* An entry of `hide`, split before its first wildcard. */
typedef struct {
    const char *folder;    /* resolved; the whole path if there are no wildcards */
    const char *wildcards; /* or NULL */
} hidden_pattern;

/* A project's sandbox. Fill in the settings with paths as the user wrote them, then call
 * sandbox_settle(). */
typedef struct {
    arena pool;
    char *const *environment; /* the caller's */
    const char *config_path;  /* NULL if there is no file */
    const char *project_root;
    const char *framework_root; /* may be NULL */
    name_list packages;         /* Python packages that count as framework, such as vetbox's */
    name_list hide, runtime, block;
    const char *traces;       /* the folder; NULL if no run keeps one */
    name_list frozen;         /* never writable: the configuration, policies, vetbox itself */
    name_list frozen_folders; /* the same for releases and traces, and made if they are absent */
    box_mode mode;
    const char *proxy; /* a company's; see company_proxy.h */
    secret_settings *secrets;
    size_t secret_count;
    agent_settings *agents;
    size_t agent_count;

    /* sandbox_settle() fills in the rest. */
    const char *home;       /* the caller's, resolved */
    hidden_pattern *hidden; /* one for each of `hide` */
    buffer links;           /* of known_link */
} sandbox;

/* Resolves every path, and refuses settings that cannot hold together. A relative project root
 * starts at `base`. No folder needs to exist. */
bool sandbox_settle(sandbox *zones, const char *base, fault *error);

/* Resolves a path of the user's, which may start with `~`, from `base`. The links on the way are
 * added to `links` as known_link, unless that is NULL. An agent may have changed whatever it can
 * write since the last run, so a link in such a place is refused. */
bool sandbox_resolve(const sandbox *zones, const char *base, const char *path, buffer *links,
                     arena *pool, const char **resolved, fault *error);

/* Resolves a file of the caller's in that way, and adds at most `most` bytes of it to `contents`.
 * Returns false if it cannot be read. If memory ran out, `contents` has failed. */
bool sandbox_read_file(const sandbox *zones, const char *path, size_t most, buffer *contents);

/* The folder in which vetbox keeps things of one `kind` between runs, such as "homes". */
bool sandbox_state_folder(const sandbox *zones, const char *kind, arena *pool,
                          const char **resolved, fault *error);

/* The path that belongs to one agent of this project in a folder of state. NULL when memory runs
 * out. */
const char *sandbox_state_of(const sandbox *zones, const agent_settings *agent, const char *folder,
                             arena *pool);

/* True if some agent can write at that path. Nothing that is found there is trusted. */
bool sandbox_is_agents_ground(const sandbox *zones, const char *resolved);

/* True if no agent can change what this absolute path leads to. It fits a program_filter. */
bool sandbox_is_beyond_agents(const void *zones, const char *path);

/* The agent with that name, or NULL with `error` set. */
const agent_settings *sandbox_find_agent(const sandbox *zones, const char *name, fault *error);

/* The value of one of the caller's variables, or NULL if it is not set or is empty. */
const char *sandbox_variable(const sandbox *zones, const char *name);

const char *box_mode_name(box_mode mode);

void sandbox_free(sandbox *zones);
