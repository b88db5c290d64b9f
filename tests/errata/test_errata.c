/* Errata and editions through the public header. Revision 1 wrote false_pass.jsonl, under the first
 * edition of builtin:permits, for a permit whose name is "LATER". */
#include "harness.h"

#include "vetbox.h"

#include <string.h>

#define FALSE_PASS "tests/errata/false_pass.jsonl"

static void an_old_false_pass_is_superseded(void **state)
{
    (void)state;
    const vetbox_pin pins[] = {
        {VETBOX_PIN_POLICY, "builtin:permits"}, {.kind = VETBOX_PIN_PASS}, {0}};
    vetbox_replay *replay = vetbox_trace_replay(FALSE_PASS, pins, NULL, NULL);
    assert_int_equal(vetbox_replay_get_outcome(replay), VETBOX_TRACE_SUPERSEDED);
    assert_int_equal(vetbox_replay_get_recorded_verdict(replay), VETBOX_VERDICT_PASS);
    assert_int_equal(vetbox_replay_get_current_verdict(replay), VETBOX_VERDICT_FAIL);
    assert_string_equal(vetbox_replay_get_erratum(replay, 0).name, "later");
    assert_null(vetbox_replay_get_erratum(replay, 1).name);
    vetbox_edition edition = vetbox_replay_get_edition(replay, 0);
    assert_string_equal(edition.name, "permits");
    assert_int_equal(edition.number, 1);
    assert_int_equal(edition.newest, 2);
    assert_null(vetbox_replay_get_edition(replay, 1).name);
    vetbox_replay_free(replay);
}

static void a_program_that_knows_no_errata_sees_a_refusal(void **state)
{
    (void)state;
    vetbox_replay *replay = vetbox_trace_replay(FALSE_PASS, NULL, NULL, NULL);
    assert_int_equal(vetbox_replay_get_status(replay), VETBOX_REPLAY_DIVERGED);
    assert_int_equal(vetbox_replay_get_verdict(replay), VETBOX_VERDICT_ERROR);
    assert_string_equal(vetbox_replay_get_problem(replay, 0),
                        "SUPERSEDED: chain intact; recorded as pass, now fail");
    assert_null(vetbox_replay_get_problem(replay, 1));
    vetbox_replay_free(replay);
}

static void running_out_of_memory_gives_no_other_outcome(void **state)
{
    (void)state;
    const vetbox_pin pins[] = {{VETBOX_PIN_POLICY, "builtin:permits"}, {0}};
    bool has_failed = true;
    for (long count = 0; has_failed; count++) {
        fail_allocation_after(count);
        vetbox_error error;
        vetbox_replay *replay = vetbox_trace_replay(FALSE_PASS, pins, NULL, &error);
        if (replay)
            assert_int_equal(vetbox_replay_get_outcome(replay), VETBOX_TRACE_SUPERSEDED);
        else
            assert_non_null(strstr(error.message, VETBOX_OUT_OF_MEMORY));
        vetbox_replay_free(replay);
        assert_int_equal(live_blocks(), 0);
        has_failed = allocation_has_failed();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_old_false_pass_is_superseded),
        TEST(a_program_that_knows_no_errata_sees_a_refusal),
        TEST(running_out_of_memory_gives_no_other_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
