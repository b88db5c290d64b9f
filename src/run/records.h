/* The records of a run that say what happened in the box. Replay cannot recompute them. */
#pragma once

#include "base/text.h"
#include "box/zones/event.h"
#include "gate/trace/run_records.h"
#include "run/launch.h"

/* Each run_add_ function adds to the body of a record, for chain_seal(). A record holds only the
 * names of the variables that were passed in. Where one's value turns up in some other text, its
 * name stands in for it. */
void run_add_plan(buffer *out, const launch *start);

/* Starts the record of a command. `attempt` counts from 1. */
void run_add_command(buffer *out, const plan *reach, size_t attempt, const char *folder,
                     const char *const *words);

/* Adds to a command's record that it verifies a change. */
void run_add_verifying(buffer *out, const plan *reach, const char *name, bool is_on_base);

void run_add_event(buffer *out, const plan *reach, const box_event *event);

/* How a command ended. */
typedef struct {
    int status;
    const char *trouble; /* why the status is vetbox's own, or NULL */
    const char *gave_up; /* the agent's reason, or NULL */
    size_t unlisted;     /* events past the limit, which were only counted */
    size_t memory_kills; /* processes that the limit on the whole box's memory ended */
    name_list new_files; /* that git or vetbox may obey later, outside the box */
} command_exit;

void run_add_exit(buffer *out, const plan *reach, const command_exit *ending);

/* These add a member to a JSON object, after a comma, with no secret in it. */
void run_add_text(buffer *out, const plan *reach, const char *key, const char *text);
void run_add_list(buffer *out, const plan *reach, const char *key, const char *const *texts);

/* `limits.cpus` as a user would write it. */
shown run_show_cpus(const agent_limits *limits);
