#include "gate/policy/derived_schedule.h"

#include "gate/compare/comparison.h"
#include "gate/engine/computed_tree.h"

static bool recompute(derivation *from, const value **result, fault *error)
{
    *result = NULL;
    if (!from->document->schedule)
        return true;
    value *tree = arena_alloc(from->pool, sizeof *tree);
    if (!tree)
        return fault_out_of_memory(error);
    *result = tree;
    arena scratch = {0};
    const computed_schedule *computed = schedule_compute(from->document->schedule, &scratch, error);
    bool ok = computed && computed_to_tree(computed, from->pool, tree, error);
    arena_free(&scratch);
    if (!computed && error->kind != FAULT_OUT_OF_MEMORY && error->at.line)
        fault_add_context(error, "line %lu", (unsigned long)error->at.line);
    return ok;
}

const derived_spec derived_computed = {
    "computed",
    recompute,
    .when_absent = "only an export of P6 or MS Project is recomputed; add needs = \"computed != "
                   "null\" to the rule",
};

/* Computes DCMA's test of the critical path. If the engine refuses the schedule, the value is
 * absent and no error, so that DCMA's other points can still be scored. */
static bool test_critical_path(derivation *from, const value **result, fault *error)
{
    *result = NULL;
    if (!from->document->schedule)
        return true;
    arena scratch = {0};
    critical_test test = {0};
    const computed_schedule *computed = schedule_compute(from->document->schedule, &scratch, error);
    bool ok = computed ? critical_test_run(computed, &test) : error->kind != FAULT_OUT_OF_MEMORY;
    if (ok && test.delayed) {
        value *tree = arena_alloc(from->pool, sizeof *tree);
        ok = tree && critical_test_to_tree(&test, from->pool, tree, error);
        *result = tree;
    }
    arena_free(&scratch);
    return ok || fault_out_of_memory(error);
}

const derived_spec derived_critical_path_test = {"critical_path_test",
                                                 .compute = test_critical_path};

typedef bool (*comparing)(const reading *old, const reading *new, arena *pool, value *result,
                          fault *error);

static bool compare_with(derivation *from, comparing compare, const value **result, fault *error)
{
    *result = NULL;
    if (!from->baseline)
        return true;
    value *tree = arena_alloc(from->pool, sizeof *tree);
    *result = tree;
    return tree ? compare(from->baseline, from->document, from->pool, tree, error)
                : fault_out_of_memory(error);
}

static bool list_changes(derivation *from, const value **result, fault *error)
{
    return compare_with(from, schedules_compare, result, error);
}

static bool measure_slip(derivation *from, const value **result, fault *error)
{
    return compare_with(from, schedules_measure_slip, result, error);
}

const derived_spec derived_changes = {"changes", list_changes, .when_absent = NO_BASELINE,
                                      .reads_baseline = true};
const derived_spec derived_slip = {"slip", measure_slip, .when_absent = NO_BASELINE,
                                   .reads_baseline = true};
