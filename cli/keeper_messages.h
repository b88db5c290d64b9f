/* What a keeper and its callers say to each other, each in one packet. A caller connects, is
 * greeted, and makes one request. */
#pragma once

#include "base/error.h"

#include <sys/ioctl.h>
#include <sys/types.h>

/* Raise this number when the messages change, since a box may outlive an upgrade of vetbox. */
enum { KEEPER_PROTOCOL = 1 };

/* The keeper's first packet. The caller then proves that it is neither another user's process nor
 * in any box: it opens the keeper's descriptor `ticket` through /proc, and hands that back. The
 * kernel allows this only to a process that could debug the keeper anyway, and Landlock forbids it
 * to every confined one. */
typedef struct {
    int protocol;
    pid_t keeper;
    int ticket; /* -1 if the keeper has a private socket, and so wants none */
} keeper_greeting;

/* The descriptors that come with a request. The words are as words_pack() makes them: the caller's
 * folder, and then a line or a program with its arguments. */
enum { REQUEST_WORDS, REQUEST_TICKET, REQUEST_DESCRIPTORS };

/* A caller's packet. Signals may follow a request to execute. */
typedef struct {
    enum { REQUEST_EXECUTE, REQUEST_STOP, REQUEST_SIGNAL } kind; /* the last may follow the first */
    bool is_line, has_terminal, joins_errors;
    struct winsize size; /* of the terminal */
    size_t seconds;      /* may shorten the agent's limit; 0 leaves it */
    int signal;
} keeper_request;

/* The keeper's later packets. */
typedef struct {
    enum {
        ANSWER_HEARD,   /* it hands over a pipe, on which come the messages for the user */
        ANSWER_STARTED, /* it hands over the command's streams */
        ANSWER_ENDED,
    } kind;
    int status;
    bool is_own_status; /* the status is the command's, and not one of vetbox's */
} keeper_answer;
