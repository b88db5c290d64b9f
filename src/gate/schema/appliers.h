/* The functions that apply the keywords. The table in keywords.c says which belongs to which. */
#pragma once

#include "gate/schema/keywords.h"

/* assertions.c */
applier assert_type, assert_choice, assert_minimum, assert_maximum, assert_above, assert_below,
    assert_multiple, assert_least_size, assert_most_size, assert_pattern, assert_format,
    assert_unique, assert_required, assert_dependents;

/* combinations.c */
applier apply_reference, apply_dynamic_reference, apply_all_of, apply_any_of, apply_one_of,
    apply_not, apply_if, apply_dependents;

/* parts.c */
applier apply_prefix_items, apply_items, apply_additional_items, apply_contains,
    apply_property_names, apply_properties, apply_pattern_properties, apply_additional_properties,
    apply_unevaluated;

/* Demands that an object has each of `names`. `cause` is the key that requires them, or NULL. */
bool assert_present(walk *run, const value *names, const instance *it, const value *cause);

/* Whether an object's member has a value that the tag allows, or is absent. Call it only under
 * TELL_NOTHING, since a violation would get the wrong path. */
bool tag_holds(walk *run, const tag *self, const instance *it);
