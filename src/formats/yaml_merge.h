/* YAML's merge key, <<, which gives an object the members of others. */
#pragma once

#include "formats/scanner.h"

/* Adds to `object` each member of `sources`, an object or a list of them, whose key it does not
 * have yet. `key` is the place of the <<. `copied_bytes` is the sum over the whole file. */
bool yaml_merge(scanner *in, value *object, const value *sources, const char *key,
                size_t *copied_bytes);
