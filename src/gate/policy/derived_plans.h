/* The forms in which coding agents keep their plans, as values for rules to see. */
#pragma once

#include "model/derived.h"

/* Task Master's lists of tasks, each under its tag. A plan with no tags gets one that paths do not
 * show. It is absent for user stories, and cannot be had for any other document. */
extern const derived_spec derived_plan_tags;

/* The document, if it is a list of user stories as in prd.json. */
extern const derived_spec derived_plan_stories;
