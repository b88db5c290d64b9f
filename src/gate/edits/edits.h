/* This folder makes the derived value `edits`: a diff in which each changed line says what it does
 * to the code.
 *
 * A pattern alone cannot tell a removed test from a moved one, or a call from a word in a string.
 * So the lines are read as statements, and those before the change are paired with those after it.
 * What a test, an assertion or a skip looks like is not known here: the patterns come from the
 * policy's `vars`. docs/reference/code-change-policy.md describes both those and the result.
 *
 * Start at study.h, which has the types and lists the steps in order, each with its file. edits.c
 * runs those steps. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Makes `view` from `root`, the tree of a diff. The view lives in `pool`, and keeps the order and
 * the offsets of the files and their lines. */
bool edits_view(const value *root, const value *vars, arena *pool, value *view, fault *error);
