/* One command with its finished plan, ready for the box. A plan rests on what exists on disk, so
 * each command gets a new one. */
#pragma once

#include "box/zones/access.h"
#include "box/zones/doors.h"

/* A command as its caller asks for it. */
typedef struct {
    const char *line;         /* a line for a shell, or NULL */
    const char *const *words; /* or a program and its arguments; with neither, nothing runs */
    const char *folder;       /* resolved; NULL for the caller's current one */

    /* The one path that the command is meant to read or write, or NULL. If the zones refuse that,
     * the command is not started. It might otherwise seem to succeed, on the box's scratch space or
     * its made-up files. */
    const char *subject;
    access_mode access;
} box_command;

/* What all the commands of a run share. */
typedef struct {
    const sandbox *zones;
    const agent_settings *agent;
    path_text current;               /* the caller's folder */
    const char *trace, *signing_key; /* resolved, or NULL */
    const project_view *view;        /* NULL outside a gated change */
    bool is_dry;                     /* change nothing on disk */
} launch_setting;

typedef struct {
    plan reach;
    const char *folder;
    const char *line;
    const char *const *words;
    const char *subject;
    access_mode access;
    name_list variables, gaps; /* the names passed in, and what this machine cannot enforce */
    door_list doors;           /* only to describe them; the box plans its own */
} launch;

/* Makes the plan for one command. Whatever this returns, the caller ends with launch_free(). */
bool launch_make(launch *start, const launch_setting *setting, box_command wanted, fault *error);

/* Sets the command and its folder, and leaves the plan alone. It fails when memory runs out. */
bool launch_choose_command(launch *start, const launch_setting *setting, box_command wanted,
                           arena *pool);

/* Adds to the plan that the run's trace is read-only, and that it and the signing key are
 * hidden. */
bool launch_protect_own_files(plan *reach, const launch_setting *setting, fault *error);

/* Fails if the command is one of the blocked, or holds a secret's key. */
bool launch_check_command(const launch *start, fault *error);

void launch_free(launch *start);

/* These add the whole plan in words, and only its gaps and warnings. */
void launch_describe(launch *start, buffer *out);
void launch_describe_cautions(launch *start, buffer *out);
