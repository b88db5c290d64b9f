/* What the supervisor and the processes of its box tell each other, each in one packet on a socket.
 */
#pragma once

#include "box/zones/plan.h"

typedef enum {
    NOTICE_FAILURE, /* with one of our statuses, and the cause */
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

/* From inside to the supervisor. */
typedef struct {
    notice_kind kind;
    int status;
    fault cause;
} notice;

/* `descriptor` is -1 if there is none. */
bool notice_send(int channel, const notice *message, int descriptor);

/* Returns false once every sender is gone. */
bool notice_receive(int channel, notice *message, int *descriptor);

typedef enum {
    ORDER_GO,     /* the proxy is ready, so the command may start */
    ORDER_SIGNAL, /* pass it on to the command */
    ORDER_STOP,   /* ask every process to end, and end the box */
    ORDER_LOCK,   /* mount one more lock, and answer with a notice on the same socket */
} order_kind;

/* From the supervisor to init. */
typedef struct {
    order_kind kind;
    int signal;
    entry_kind lock;
    path_text path;
} order;

bool order_send(int channel, const order *message);
bool order_receive(int channel, order *message);
