/* Starting another program and collecting what it says. */
#pragma once

#include "base/environment.h"
#include "base/error.h"
#include "base/path_text.h"

/* Finds the file that this process runs. Returns false where the system does not tell. */
bool process_own_program(path_text *found);

/* Takes the next entry off a list that is spelt as PATH is, and leaves NULL after the last. An
 * entry may be empty. */
bool process_take_folder(const char **folders, path_text *folder);

/* Lets a caller pass over programs that someone else may have put on PATH. */
typedef struct {
    bool (*accepts)(const void *context, const char *path);
    const void *context;
} program_filter;

/* Finds a program in `folders`, which are spelt as in PATH. Relative folders are skipped. `folders`
 * and `filter` may be NULL. */
bool process_find(const char *name, const char *folders, const program_filter *filter,
                  path_text *found);

/* What a program printed, and how it ended. Start with it zeroed, and end with
 * process_output_free(). */
typedef struct {
    bool succeeded;
    int status; /* -1 if a signal ended it */
    buffer out, err;
} process_output;

/* Runs a program to its end. `words[0]` is its path, and the descriptor `source` becomes its
 * standard input. Returns false if it could not be started or waited for. */
bool process_run(const char *const *words, char *const *environment, int source,
                 process_output *result, fault *error);

/* The same in a session of its own, where a signal to the caller's group does not cut it short. */
bool process_run_apart(const char *const *words, char *const *environment, int source,
                       process_output *result, fault *error);

void process_output_free(process_output *result);
