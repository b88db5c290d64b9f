/* The forms in which a recomputed schedule leaves the engine: the tree that rules see, the JSON of
 * --json, and text. */
#pragma once

#include "base/system/output.h"
#include "gate/engine/critical_test.h"

bool computed_to_tree(const computed_schedule *self, arena *pool, value *tree, fault *error);
bool critical_test_to_tree(const critical_test *test, arena *pool, value *tree, fault *error);

/* Writes what computed_to_tree() would make as JSON, a task at a time, since the whole tree would
 * be as large as the schedule. */
void computed_write_json(output *out, const computed_schedule *self);

/* Adds the text for people. It lists at most `most_listed` tasks of the longest path, and as many
 * of each standing. */
void computed_add_text(buffer *out, const computed_schedule *self, size_t most_listed);
