/* What init and the command tell the supervisor, each in one packet on a socket. */
#pragma once

#include "base/error.h"

typedef enum {
    NOTICE_FAILURE, /* with one of our statuses, and the cause */
    NOTICE_END,     /* with the command's status */

    /* These hand over a descriptor. */
    NOTICE_ROOT,   /* of the box's file system */
    NOTICE_WATCH,  /* on which watched calls arrive */
    NOTICE_OUTBOX, /* of that folder, which lasts as long as the descriptor does */
    NOTICE_PROXY,  /* that listens on the box's loopback */
} notice_kind;

typedef struct {
    notice_kind kind;
    int status;
    fault cause;
} notice;

/* `descriptor` is -1 if there is none. */
bool notice_send(int channel, const notice *message, int descriptor);

/* Returns false once every sender is gone. */
bool notice_receive(int channel, notice *message, int *descriptor);
