/* A command's words as a file with no name. It can be handed to another process as one descriptor,
 * whereas a long command would not fit in a packet. */
#pragma once

#include "base/names.h"

/* Writes `first` and then `rest`, which ends with NULL and may be NULL. Returns the file's
 * descriptor, or -1. */
int words_pack(const char *first, const char *const *rest);

/* Adds the words in such a file to `words`. */
bool words_unpack(int file, arena *pool, name_list *words);
