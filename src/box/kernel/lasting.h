/* A box that lasts: its servers and its /tmp stay from one command to the next.
 *
 * The caller is its supervisor, and must spend its idle time in lasting_wait(), since the box's
 * processes pause whenever the supervisor does not answer them. No command gets a descriptor of the
 * caller's, which a server that it leaves could hold for ever. It gets pipes or a terminal of its
 * own, and the caller copies between those and wherever the bytes belong. */
#pragma once

#include "box/kernel/box.h"

#include <poll.h>
#include <sys/ioctl.h>

typedef struct lasting_box lasting_box;

typedef struct {
    const char *folder;
    const char *const *words;
    size_t seconds;                 /* 0 for no limit */
    const struct winsize *terminal; /* its size; NULL for pipes */
    bool joins_errors;              /* to the output's pipe, which keeps the two in order */
} lasting_errand;

/* It belongs to the box, and is valid until lasting_leave() or lasting_free(). */
typedef struct {
    /* The outer ends of its input, output and errors. With a terminal, the first two are both its
     * master, and the third is -1, as it is if the errors are joined to the output. Whoever feeds
     * the input closes it, and sets it to -1. */
    int streams[3];

    bool has_ended;
    bool is_own_status; /* the command's; or else vetbox's, and `cause` says why */
    int status;
    fault cause;
} lasting_command;

/* The job's `words` are not used, and what it points to must last as long as the box. Returns NULL
 * if the box cannot be made. The calling process must have only one thread. */
lasting_box *lasting_open(const box_job *job, fault *error);

/* First locks whatever has appeared on disk that a new box would lock. Returns NULL on a failure.
 */
lasting_command *lasting_start(lasting_box *self, const lasting_errand *errand, fault *error);

void lasting_signal(const lasting_command *command, int number);

/* The most descriptors of its own that a caller may wait for. */
enum { LASTING_MOST_WATCHED = 128 };

/* Serves the box until one of the caller's descriptors is ready, or a command ends. Returns false
 * if the box has ended, or a signal has asked this process to. Only lasting_stop() is left then. */
bool lasting_wait(lasting_box *self, struct pollfd *watched, size_t count, fault *error);

/* Gives the counts since the last call, and reads the outbox if there is one. Events that were told
 * before this call are told again if they recur. */
box_ending lasting_take_stock(lasting_box *self);

/* Kills the command if it still runs. What its servers print from now on is thrown away. */
void lasting_leave(lasting_box *self, lasting_command *command);

/* Sends every process SIGTERM, and kills those that have not ended a few seconds later. Every
 * command has ended after this. It gives the last counts. */
box_ending lasting_stop(lasting_box *self);

/* It must have been stopped. */
void lasting_free(lasting_box *self);
