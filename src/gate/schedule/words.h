/* How a tree spells the model's enums. Writing a tree and reading one use the same lists. */
#pragma once

#include "gate/schedule/schedule.h"

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const program_words[];
extern const char *const task_kind_words[];
extern const char *const task_status_words[];
extern const char *const link_type_words[];
extern const char *const lag_basis_words[];
extern const char *const constraint_words[];

enum { NO_WORD = -1 };

/* The index of the word that `written` is, or `otherwise`. `written` may be anything, or NULL. */
int word_index(const value *written, const char *const *words, int otherwise);
