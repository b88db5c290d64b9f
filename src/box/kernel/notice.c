#include "box/kernel/notice.h"

#include "base/system/descriptors.h"

bool notice_send(int channel, const notice *message, int descriptor)
{
    return descriptors_send(channel, message, sizeof *message, &descriptor, descriptor >= 0);
}

bool notice_receive(int channel, notice *message, int *descriptor)
{
    return descriptors_receive(channel, message, sizeof *message, descriptor, 1);
}

bool order_send(int channel, const order *message)
{
    return descriptors_send(channel, message, sizeof *message, NULL, 0);
}

bool order_receive(int channel, order *message)
{
    return descriptors_receive(channel, message, sizeof *message, NULL, 0);
}
