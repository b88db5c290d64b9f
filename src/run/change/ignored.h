/* The user's ignored files, such as installed dependencies, as a box gets them. */
#pragma once

#include "box/zones/plan.h"

typedef enum {
    IGNORED_LEFT_OUT,
    IGNORED_COPIED,    /* it is small, and a copy can be removed and renamed, unlike a mount */
    IGNORED_OVERLAID,  /* a large folder */
    IGNORED_READ_ONLY, /* a large file */
} ignored_handling;

/* How many more files one view may copy. */
typedef struct {
    size_t files;
} copy_allowance;

copy_allowance ignored_allowance(void);

/* Chooses how a box gets the file or folder at the absolute `path`. A copy is taken off the
 * allowance. */
ignored_handling ignored_choose(const plan *reach, const char *path, copy_allowance *left);

/* Copies to `target` as much of `path` as the agent of `reach` may see. Times are kept, since
 * builds go by them. */
bool ignored_copy(const plan *reach, const char *path, const char *target, fault *error);
