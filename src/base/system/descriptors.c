#include "base/system/descriptors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MOST_HANDED_DESCRIPTORS * sizeof(int))];
} attachment;

bool descriptors_send(int channel, const void *bytes, size_t length, const int *descriptors,
                      size_t count)
{
    attachment attached = {.bytes = {0}};
    struct iovec body = {(void *)bytes, length};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    if (count) {
        attached.header.cmsg_len = CMSG_LEN(count * sizeof(int));
        attached.header.cmsg_level = SOL_SOCKET;
        attached.header.cmsg_type = SCM_RIGHTS;
        memcpy(attached.bytes + CMSG_LEN(0), descriptors, count * sizeof(int));
        packet.msg_control = &attached;
        packet.msg_controllen = CMSG_SPACE(count * sizeof(int));
    }
    return sendmsg(channel, &packet, MSG_NOSIGNAL) == (ssize_t)length;
}

bool descriptors_receive(int channel, void *bytes, size_t length, int *descriptors, size_t count)
{
    attachment attached = {.bytes = {0}};
    struct iovec body = {bytes, length};
    struct msghdr packet = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = &attached,
                            .msg_controllen = sizeof attached};
    ssize_t received = recvmsg(channel, &packet, MSG_CMSG_CLOEXEC);
    /* A peer that exits with packets unread resets the socket. The packets that it sent before can
     * still be read, after the reset has been reported once. */
    if (received < 0 && errno == ECONNRESET)
        received = recvmsg(channel, &packet, MSG_CMSG_CLOEXEC);
    int came[MOST_HANDED_DESCRIPTORS] = {-1, -1, -1, -1};
    if (received >= 0 && packet.msg_controllen >= CMSG_LEN(sizeof(int)))
        memcpy(came, attached.bytes + CMSG_LEN(0), attached.header.cmsg_len - CMSG_LEN(0));
    bool ok = received == (ssize_t)length && !(packet.msg_flags & MSG_TRUNC);
    size_t wanted = ok ? count : 0;
    descriptors_discard(came + wanted, MOST_HANDED_DESCRIPTORS - wanted);
    for (size_t i = 0; i < count; i++)
        descriptors[i] = came[i];
    return ok;
}

void descriptor_discard(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void descriptors_discard(int *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        descriptor_discard(&descriptors[i]);
}

static int compare_numbers(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

void descriptors_close_all_but(int *kept, size_t count)
{
    int next = STDERR_FILENO + 1;
    qsort(kept, count, sizeof *kept, compare_numbers);
    for (size_t i = 0; i < count; i++) {
        if (kept[i] > next)
            syscall(SYS_close_range, next, kept[i] - 1, 0);
        next = kept[i] >= next ? kept[i] + 1 : next;
    }
    syscall(SYS_close_range, next, ~0U, 0);
}

void descriptors_raise_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}
