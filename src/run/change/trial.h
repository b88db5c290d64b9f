/* One run of a verifying command: how it ended, and what it reported of each test. */
#pragma once

#include "base/error.h"
#include "base/hash_map.h"
#include "base/names.h"

typedef enum { REPORT_ABSENT, REPORT_UNREADABLE, REPORT_READ } report_state;

/* Starts zeroed, must not move, and ends with trial_free(). */
typedef struct {
    bool has_run;
    int status;
    buffer transcript;
    report_state report;
    fault cause; /* why the report is unreadable */
    arena pool;
    name_list ids;     /* of its tests, in the report's order */
    hash_map statuses; /* by id, each a string */
    size_t failed_count;
} trial;

/* Reads the report of tests from the box's outbox: one file, or a folder of them. `self` is the
 * trial, so that this can serve as an outbox_reader. */
void trial_read_report(void *self, int outbox);

void trial_free(trial *self);
