#include "box/kernel/notice.h"

#include <errno.h>
#include <sys/socket.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} attachment;

bool notice_send(int channel, const notice *message, int descriptor)
{
    attachment attached = {.bytes = {0}};
    struct iovec body = {(void *)message, sizeof *message};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    if (descriptor >= 0) {
        attached.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        attached.header.cmsg_level = SOL_SOCKET;
        attached.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&attached.header), &descriptor, sizeof descriptor);
        packet.msg_control = &attached;
        packet.msg_controllen = sizeof attached;
    }
    return sendmsg(channel, &packet, MSG_NOSIGNAL) == sizeof *message;
}

bool notice_receive(int channel, notice *message, int *descriptor)
{
    attachment attached = {.bytes = {0}};
    struct iovec body = {message, sizeof *message};
    struct msghdr packet = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = &attached,
                            .msg_controllen = sizeof attached};
    *descriptor = -1;
    ssize_t length = recvmsg(channel, &packet, MSG_CMSG_CLOEXEC);
    /* A box that fails with its filters unread resets the socket. Its notice comes after that. */
    if (length < 0 && errno == ECONNRESET)
        length = recvmsg(channel, &packet, MSG_CMSG_CLOEXEC);
    if (length != sizeof *message)
        return false;
    if (packet.msg_controllen >= CMSG_LEN(sizeof *descriptor))
        memcpy(descriptor, CMSG_DATA(&attached.header), sizeof *descriptor);
    return true;
}
