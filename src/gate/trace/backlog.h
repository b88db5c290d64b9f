/* The inputs and findings that wait to be sealed. Hashing and writing them costs as much as judging
 * does, so a second thread may do that meanwhile. The chain comes out the same either way. */
#pragma once

#include "base/system/errand.h"
#include "gate/trace/record.h"

/* Set `links` and zero the rest. From the first addition until backlog_settle(), nobody else may
 * touch that chain. */
typedef struct {
    chain *links;
    errand sealing;
    input_set inputs;
    buffer handed_over; /* the bodies that the second thread is sealing */

    /* These come last, so as to share no cache line with what the other thread writes. */
    buffer gathered; /* the bodies of records, one on each line */
    bool may_use_thread;
} backlog;

/* Adds the records of the inputs. Call it before adding any finding. The inputs must last until
 * backlog_settle(). */
void backlog_add_inputs(backlog *waiting, input_set inputs);

void backlog_add_finding(backlog *waiting, const finding *item, size_t seq);

/* Returns once everything is in the chain. */
void backlog_settle(backlog *waiting);

void backlog_free(backlog *waiting);
