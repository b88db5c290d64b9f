/* Whole folders, whose contents someone else may have chosen. */
#pragma once

#include <stdbool.h>

/* Removes a file, or a folder with all that it holds, and follows no link. Nobody else may be at
 * work in it. Returns whether it is gone. */
bool folder_remove(const char *path);
