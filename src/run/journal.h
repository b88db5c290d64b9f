/* The index of runs, in the user's state folder. It holds their times, which traces leave out so
 * that they stay reproducible.
 *
 * A run keeps a locked marker there while it lasts, and adds one line to the index at its end. A
 * marker that nobody holds thus belongs to a run that was killed. Where the folder cannot be
 * written, runs go ahead without being listed. */
#pragma once

#include "model/value.h"
#include "run/launch.h"

#include <time.h>

/* Finds the folder, and makes it if asked. `zones` needs only its environment and home. */
bool journal_folder(const sandbox *zones, bool makes_it, path_text *folder, fault *error);

/* Hides the folder from the box. The index tells of other agents' commands, and lasting boxes have
 * their sockets there. */
void journal_hide(plan *reach);

/* One run's place in the index. It starts zeroed. */
typedef struct {
    bool is_begun;
    int marker;
    path_text path; /* of the marker; empty if there is none */
    struct timespec start;
    buffer opening; /* the members that the marker and the line share */
} journal_entry;

/* Writes the run's marker, unless that is done already. If the box `lasts`, the marker names no
 * command. */
void journal_begin(journal_entry *entry, const launch *start, bool lasts);

typedef struct {
    int status;
    size_t commands;
    const char *verdict;
    const char *trace; /* or NULL */
} journal_ending;

/* Adds the run's line to the index, and removes its marker. */
void journal_end(journal_entry *entry, const plan *reach, journal_ending ending);

/* Enters each run that was killed into the index. It adds to `found` the files that git may obey,
 * and that have changed since such a run began where it could write. If `found` is NULL, a run that
 * has such files is left for a caller who can warn of them. */
void journal_sweep(const sandbox *zones, arena *pool, name_list *found);

typedef void journal_reader(void *context, const value *entry);

/* These call `read` for each run that has ended, the oldest first, and for each that is under
 * way. */
bool journal_read_past(const sandbox *zones, journal_reader *read, void *context, fault *error);
bool journal_read_present(const sandbox *zones, journal_reader *read, void *context, fault *error);
