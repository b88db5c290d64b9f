/* Runs the [[test]] tables of a policy. */
#pragma once

#include "gate/validate/validate.h"

/* One run of all the tests of a policy. Set `loaded`, `as_of` and `known`, and end with
 * test_run_free(). */
typedef struct {
    const loaded_policy *loaded; /* valid */
    moment as_of;                /* for tests that give none, in place of the policy's */
    const registry *known;       /* that the policy was loaded with */
    hash_map seen_failing;
    arena pool;
} test_run;

/* Runs one test. Returns OUTCOME_NOT_OK if its expectations do not hold, and OUTCOME_ERROR if it
 * could not be run. In both cases it adds lines to `reasons` that say why, and that are safe to
 * show. */
outcome test_run_one(test_run *run, const policy_test *test, buffer *reasons);

/* Whether any test so far has made this rule fail, even if that was waived. */
bool test_run_saw_fail(const test_run *run, span rule_id);

void test_run_free(test_run *run);
