/* DCMA's point 12: lengthen a critical task a great deal, and see whether the finish follows. */
#pragma once

#include "gate/engine/computed.h"

enum { CRITICAL_TEST_DAYS = 600 };

typedef struct {
    const net_node *delayed; /* NULL if no work is left to lengthen */
    const net_node *last;    /* the work that ends the project */
    int64_t delay;           /* how far the finish of `delayed` moved, on the clock */
    int64_t moved;           /* how far the finish of `last` moved */
} critical_test;

/* Runs the test, and leaves the schedule as it was. Returns false when memory runs out. */
bool critical_test_run(const computed_schedule *self, critical_test *result);
