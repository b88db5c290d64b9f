/* The sections of a policy file, and how each is laid over that of the policy which it extends. */
#pragma once

#include "model/settings.h"

/* Refuses a section that is unknown, or is a table where a list belongs, or the reverse. */
bool overlay_check_sections(settings_reader *in, const value *root);

/* Gives each rule of one file the `null_is_absent` and `plain_words` of its [policy], unless it has
 * its own. They thus stay with those rules, and change none that another file adds. */
bool overlay_spread_defaults(settings_reader *in, value *own);

/* Lays the policy `own` over its `parent`, and leaves the result in `own`. The sections of both
 * must have been checked. */
bool overlay(settings_reader *in, const value *parent, value *own);

/* The same for two parents of one policy, of which `own` is the later. */
bool overlay_sibling(settings_reader *in, const value *earlier, value *own);

/* Lays a table over the [vars] of `root`, as a child's would be. */
bool overlay_vars(settings_reader *in, const value *vars, value *root);
