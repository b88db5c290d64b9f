/* Counts how often a client's session has been blocked from stopping. The count is a file in the
 * user's state folder, since each event has a process of its own. */
#pragma once

#include "box/zones/path.h"

typedef struct {
    path_text file; /* empty if there is no place for it */
} block_tally;

/* The tally of all blocks of one agent in one session. */
block_tally blocks_find(char *const *environment, const char *agent_name, span session);

/* A second tally of the same session, for the blocks that follow one another directly. */
block_tally blocks_in_a_row(const block_tally *all);

/* Counts one more block. Returns how many there are now, or 0 if they cannot be counted. */
size_t blocks_add(const block_tally *tally);

void blocks_clear(const block_tally *tally);
