/* What the supervisor and the processes of its box tell each other. Notices go out of the box, and
 * orders go in. Each is one packet on a socket. */
#pragma once

#include "box/zones/plan.h"

typedef enum {
    NOTICE_FAILURE, /* with one of vetbox's own statuses, and the cause */
    NOTICE_END,     /* with the command's status */
    NOTICE_READY,   /* a lasting box can take commands, or has made a lock */

    /* These hand over a descriptor. */
    NOTICE_ROOT,    /* of the box's file system */
    NOTICE_WATCH,   /* on which watched calls arrive */
    NOTICE_OUTBOX,  /* of that folder, which lasts as long as the descriptor does */
    NOTICE_DOOR,    /* that listens on the box's loopback, for the next door that lacks one */
    NOTICE_NETWORK, /* of the box's namespace; it follows the last door */
    NOTICE_MOUNTS,  /* that becomes ready when a mount of a lasting box comes or goes */
} notice_kind;

/* A message from a process of the box to the supervisor. */
typedef struct {
    notice_kind kind;
    int status;
    fault cause;
} notice;

/* The notice for a command that ended, where `how` is the status that waitpid() gave. */
notice notice_of_end(int how);

notice notice_of_time_limit(size_t seconds);

/* Sends a notice, and with it `descriptor` unless that is -1. */
bool notice_send(int channel, const notice *message, int descriptor);

/* Waits for a notice. `descriptor` gets the one that came with it, or -1. Returns false once every
 * sender is gone. */
bool notice_receive(int channel, notice *message, int *descriptor);

typedef enum {
    ORDER_GO,     /* the proxy is ready, so the command may start */
    ORDER_SIGNAL, /* pass it on to the command */
    ORDER_STOP,   /* ask every process to end, and end the box */
    ORDER_LOCK,   /* mount one more lock, and answer with a notice on the same socket */
} order_kind;

/* A message from the supervisor to init. */
typedef struct {
    order_kind kind;
    int signal;      /* for ORDER_SIGNAL */
    entry_kind lock; /* for ORDER_LOCK, as `path` is */
    path_text path;
} order;

bool order_send(int channel, const order *message);
bool order_receive(int channel, order *message);
