#include "box/kernel/notice.h"

#include "base/system/descriptors.h"
#include "box/kernel/box.h"

#include <sys/wait.h>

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

notice notice_of_end(int how)
{
    return (notice){NOTICE_END,
                    .status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how)};
}

notice notice_of_time_limit(size_t seconds)
{
    notice result = {.kind = NOTICE_FAILURE, .status = STATUS_TIME_LIMIT};
    fault_set(&result.cause, "the time limit of %zu seconds was reached", seconds);
    return result;
}
