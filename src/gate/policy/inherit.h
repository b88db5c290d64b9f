/* `extends`: one tree from a chain of policies. */
#pragma once

#include "model/settings.h"

/* Reads `source` and every policy above it, and lays each over its parent. */
bool inherit_read(settings_reader *in, const input *source, value *root);
