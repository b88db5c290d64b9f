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

/* A command to run in a lasting box. */
typedef struct {
    const char *folder;
    const char *const *words;
    size_t seconds;                 /* 0 for no limit */
    const struct winsize *terminal; /* its size; NULL for pipes */
    bool joins_errors; /* its errors go to the output's pipe, which keeps the two in order */
} lasting_errand;

/* A command that was started. It belongs to the box, and is valid until lasting_leave() or
 * lasting_free(). */
typedef struct {
    /* The outer ends of its input, output and errors. With a terminal, the first two are both its
     * master, and the third is -1, as it is if the errors are joined to the output. Whoever feeds
     * the input closes it, and sets it to -1. */
    int streams[3];

    bool has_ended;
    bool is_own_status; /* `status` is the command's; if it is vetbox's, `cause` says why */
    int status;
    fault cause;
} lasting_command;

/* Builds a box that waits for commands. Returns NULL if it cannot be made. The job's `words` are
 * not used, and what the job points to must last as long as the box. The calling process must have
 * only one thread. */
lasting_box *lasting_open(const box_job *job, fault *error);

/* Starts a command, after locking whatever has appeared on disk that a new box would lock. Returns
 * NULL on a failure. */
lasting_command *lasting_start(lasting_box *self, const lasting_errand *errand, fault *error);

/* Sends a signal to the command's process group. */
void lasting_signal(const lasting_command *command, int number);

/* The most descriptors of its own that a caller may wait for. */
enum { LASTING_MOST_WATCHED = 128 };

/* Serves the box until one of the caller's descriptors is ready, or a command ends. Returns false
 * if the box has ended, or a signal has asked this process to end. The caller must then call
 * lasting_stop(). */
bool lasting_wait(lasting_box *self, struct pollfd *watched, size_t count, fault *error);

/* Gives the counts since the last call, and reads the outbox if there is one. Events that were told
 * before this call are told again if they recur. */
box_ending lasting_take_stock(lasting_box *self);

/* Gives up a command, and kills it if it still runs. What its servers print from then on is thrown
 * away. */
void lasting_leave(lasting_box *self, lasting_command *command);

/* Ends the box: sends every process SIGTERM, and kills those that have not ended a few seconds
 * later. Every command has ended after this. Returns the last counts. */
box_ending lasting_stop(lasting_box *self);

/* Frees a box that has been stopped. */
void lasting_free(lasting_box *self);
