/* Follows `extends`, to make one tree from a policy and all its parents. */
#pragma once

#include "base/names.h"
#include "model/settings.h"

/* Reads `source` and every policy above it, and lays each over its parents. Where `extends` is a
 * list, `domains` gains the domain of each policy in it. */
bool inherit_read(settings_reader *in, const input *source, value *root, name_list *domains);

/* The same for another policy, whose file name is `link`. `key` is what an error calls that. */
bool inherit_read_named(settings_reader *in, const char *key, const value *link, value *root);
