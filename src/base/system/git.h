/* Running git's plumbing, with nothing in its surroundings that would start another program. */
#pragma once

#include "base/names.h"
#include "base/system/process.h"

/* Where and how git runs. To run it differently once, copy this and change a member. */
typedef struct {
    const char *program;
    const char *folder;       /* in which it starts */
    char *const *environment; /* the caller's; with NULL, the user's settings are not read */
    const char *git_folder;   /* if set, that is the repository, and `folder` is its work tree */
    const char *index;        /* if set, in place of the repository's */
    const char *objects;      /* if set, in place of its folder of objects */
    bool must_finish;         /* git runs on if the caller's group of processes is killed */
} git_setting;

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The words that make vetbox the author of a commit. */
#define GIT_AS_VETBOX "-c", "user.name=vetbox", "-c", "user.email=vetbox@localhost"

/* Finds git on the caller's PATH, for the user's repository at or above `folder`. `filter` may be
 * NULL. */
bool git_find(git_setting *git, const char *folder, char *const *environment,
              const program_filter *filter, arena *pool, fault *error);

/* Gives `input` to a command, and replaces `out`, which may be NULL, with what it prints. If it
 * fails, the error is what it said. */
bool git_run(git_setting git, const char *const *words, span input, buffer *out, fault *error);

/* Like git_run(), for a command whose exit status 1 means no, and is not an error. */
bool git_ask(git_setting git, const char *const *words, span input, buffer *out, bool *is_yes,
             fault *error);

/* Runs a command that takes `-z --stdin`, and gives it `paths`. With no paths it runs nothing. */
bool git_run_on(git_setting git, const char *const *words, const name_list *paths, fault *error);

/* Like git_run_on(), for a command that prints some of the paths back, or exits with 1 if it prints
 * none. Each path is given with `prefix` before it. */
bool git_select(git_setting git, const char *const *words, const name_list *paths,
                const char *prefix, buffer *selected, fault *error);

/* Runs a command that prints one line, and keeps that line in `pool`. If `may_be_none`, the exit
 * status 1 is no error, and sets `*line` to NULL. */
bool git_line(git_setting git, const char *const *words, bool may_be_none, arena *pool,
              const char **line, fault *error);
