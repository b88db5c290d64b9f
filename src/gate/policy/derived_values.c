#include "gate/policy/derived_values.h"

#include "gate/drafts/drafts.h"
#include "gate/edits/edits.h"
#include "gate/policy/derived_plans.h"
#include "gate/policy/derived_schedule.h"
#include "gate/schedule/baseline.h"
#include "gate/schedule/tracked.h"
#include "gate/sheet/cell_tree.h"

static bool merge_baseline(derivation *from, const value **result, fault *error)
{
    *result = &from->document->root;
    return !from->baseline || !from->document->schedule ||
           schedule_take_baseline(from->document, &from->baseline->root, from->pool, error);
}

const derived_spec derived_document = {"doc", merge_baseline, .has_document_offsets = true};

static bool find_baseline(derivation *from, const value **result, fault *error)
{
    (void)error;
    *result = from->baseline ? &from->baseline->root : NULL;
    return true;
}

static const derived_spec derived_baseline = {
    "baseline",
    find_baseline,
    .when_absent = NO_BASELINE,
    .reads_baseline = true,
};

static bool find_references(derivation *from, const value **result, fault *error)
{
    static const value none = {.kind = VALUE_OBJECT};
    (void)error;
    *result = from->refs ? from->refs : &none;
    return true;
}

static const derived_spec derived_refs = {DERIVED_REFS_NAME, .compute = find_references};

/* Makes `*result` a value for its caller to fill. Returns NULL when memory runs out. */
static value *make_room(derivation *from, const value **result, fault *error)
{
    value *room = arena_alloc(from->pool, sizeof *room);
    *result = room;
    return room || fault_out_of_memory(error) ? room : NULL;
}

static bool track_schedule(derivation *from, const value **result, fault *error)
{
    value *view = make_room(from, result, error);
    return view && schedule_track(from->document, from->baseline, from->pool, view, error);
}

static const derived_spec derived_tracked = {"tracked", track_schedule,
                                             .has_document_offsets = true, .reads_baseline = true};

static bool schedule_the_draft(derivation *from, const value **result, fault *error)
{
    value *view = make_room(from, result, error);
    return view && draft_schedule(&from->document->root, from->pool, view, error);
}

static const derived_spec derived_scheduled = {"scheduled", schedule_the_draft,
                                               .has_document_offsets = true};

static bool price_the_draft(derivation *from, const value **result, fault *error)
{
    value *view = make_room(from, result, error);
    return view && draft_price(&from->document->root, from->pool, view, error);
}

static const derived_spec derived_priced = {"priced", price_the_draft,
                                            .has_document_offsets = true};

static bool audit_the_workbook(derivation *from, const value **result, fault *error)
{
    value *faults = make_room(from, result, error);
    return faults && cell_tree_audit(from->document, from->pool, faults, error);
}

static const derived_spec derived_workbook_faults = {"workbook_faults", audit_the_workbook,
                                                     .has_document_offsets = true};

static bool study_the_edits(derivation *from, const value **result, fault *error)
{
    value *view = make_room(from, result, error);
    return view && edits_view(&from->document->root, from->vars, from->pool, view, error);
}

static const derived_spec derived_edits = {"edits", study_the_edits, .has_document_offsets = true};

static bool name_family(derivation *from, const value **result, fault *error)
{
    const char *name = format_family_name(from->document->family);
    value *text = make_room(from, result, error);
    if (text)
        *text = value_make(VALUE_TEXT, name, strlen(name), 0);
    return text != NULL;
}

static const derived_spec derived_family = {"family", .compute = name_family};

const derived_spec *const derived_values[] = {
    &derived_document,  &derived_baseline,           &derived_family,  &derived_tracked,
    &derived_computed,  &derived_critical_path_test, &derived_changes, &derived_slip,
    &derived_refs,      &derived_scheduled,          &derived_priced,  &derived_workbook_faults,
    &derived_plan_tags, &derived_plan_stories,       &derived_edits,   NULL};

_Static_assert(COUNT_OF(derived_values) <= LIMIT_DERIVED_VALUES, "each has a slot");
