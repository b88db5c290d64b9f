/* This folder reads what is judged of a change to code: unified diffs as git and `diff -u` write
 * them, the document of a gated change (change_reader.h), and reports of tests (junit_reader.h).
 *
 * Start with this file. diff_reader.c finds where each file of a diff begins. It hands the header
 * to diff_header.c and diff_names.c, the hunks to diff_hunks.c, and any other line to diff_prose.c.
 * diff_places.h leads from a finding back to the changed file and line.
 *
 * The tree must say what `git apply` would do with the same bytes. So a file starts wherever git
 * would see one, and whatever git would pass over, although it tells of a change, is refused. */
#pragma once

#include "formats/builder.h"
#include "model/reading.h"

bool diff_read(span bytes, read_options options, arena *pool, reading *result, fault *error);

/* Makes the list `files` of the diff in `result->source.text`, and lets findings on it point at
 * the changed files. The first `lines_before` lines are not part of the diff. */
bool diff_read_files(uint32_t lines_before, tree_builder *out, reading *result, value *files,
                     fault *error);
