/* A parsed shell line. It keeps what decides which commands run and which files they name, and
 * points into the text that it was parsed from. Every list is linked through `next`. */
#pragma once

#include "base/span.h"

typedef struct shell_command shell_command;

typedef enum {
    PART_COMPUTED,  /* arithmetic, an array, or a parameter whose value is altered */
    PART_BARE,      /* text in which braces, `~` and wildcards are active */
    PART_QUOTED,    /* text with its quoting removed */
    PART_PARAMETER, /* the value, if it has one, of the parameter that `text` names */
    PART_OUTPUT,    /* $( ) or backticks */
    PART_PIPE_FROM, /* <( ) */
    PART_PIPE_TO,   /* >( ) */
} shell_part_kind;

typedef struct shell_part {
    shell_part_kind kind;
    span text;
    shell_command *script;    /* of a substitution */
    struct shell_part *inner; /* what is expanded on the way to a computed value or a parameter */
    struct shell_part *next;
} shell_part;

typedef struct shell_word {
    shell_part *parts;
    span source;
    struct shell_word *next;
} shell_word;

typedef enum {
    REDIRECT_WRITE,
    REDIRECT_READ,
    REDIRECT_COPY_OUTPUT, /* >& takes a descriptor or a file */
    REDIRECT_COPY_INPUT,
    REDIRECT_TEXT, /* a here-document or here-string, whose text is the target */
} shell_redirect_kind;

typedef struct shell_redirect {
    shell_redirect_kind kind;
    bool replaces_input;
    shell_word *target;
    struct shell_redirect *next;
} shell_redirect;

typedef enum {
    SHELL_SIMPLE,
    SHELL_GROUP,      /* runs `body` in order; also [[ ]] and (( )), which have only `data` */
    SHELL_SUBSHELL,   /* the same, in a copy of the shell */
    SHELL_BACKGROUND, /* the same, without waiting; also coproc */
    SHELL_PIPELINE,
    SHELL_CHOICE, /* may run each of `body`, or not: if, case and loops */
    SHELL_FUNCTION,
} shell_command_kind;

typedef enum { RUNS_ALWAYS, RUNS_ON_SUCCESS, RUNS_ON_FAILURE } shell_condition;

struct shell_command {
    shell_command_kind kind;
    shell_condition condition; /* from the && or || before it */
    shell_word *words;         /* a program and its arguments, or a function's name */
    shell_word *data;          /* expanded but not run: assignments, patterns, a loop's values */
    shell_redirect *redirects;
    shell_command *body;
    shell_command *next;
};
