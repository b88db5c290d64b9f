#include "run/streams.h"

#include "base/system/descriptors.h"
#include "base/system/file.h"

#include <errno.h>
#include <unistd.h>

/* The second is the most that a pipe can hold. */
enum { STEP_BYTES = 64 << 10, MOST_PIPE_BYTES = 1 << 20 };

streams streams_start(int input, int output, int errors, int messages)
{
    return (streams){input, .printed = {output, errors, messages}};
}

void streams_watch(const streams *self, struct pollfd *watched)
{
    watched[0] = self->unsent.length
                     ? (struct pollfd){self->input, POLLOUT, 0}
                     : (struct pollfd){self->input < 0 ? -1 : STDIN_FILENO, POLLIN, 0};
    for (size_t i = 0; i < COUNT_OF(self->printed); i++)
        watched[1 + i] = (struct pollfd){self->printed[i], POLLIN, 0};
}

static void feed(streams *self)
{
    buffer *unsent = &self->unsent;
    ssize_t sent = -1;
    bool has_any = unsent->length || file_read_some(STDIN_FILENO, unsent, STEP_BYTES) > 0;
    if (has_any)
        sent = write(self->input, unsent->bytes, unsent->length);
    if (sent > 0) {
        unsent->length -= (size_t)sent;
        memmove(unsent->bytes, unsent->bytes + sent, unsent->length);
    } else if (!has_any || errno != EAGAIN) {
        descriptor_discard(&self->input);
        buffer_clear(unsent);
    }
}

/* Returns how many bytes it copied, or -1 if they could not be written. */
static ssize_t pass_on(streams *self, size_t index)
{
    char bytes[STEP_BYTES];
    ssize_t count = read(self->printed[index], bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        self->printed[index] = -1;
    if (count <= 0)
        return 0;
    return file_write_all(index ? STDERR_FILENO : STDOUT_FILENO, (span){bytes, (size_t)count})
               ? count
               : -1;
}

bool streams_step(streams *self, const struct pollfd *watched)
{
    bool ok = true;
    if (watched[0].revents)
        feed(self);
    for (size_t i = 0; i < COUNT_OF(self->printed); i++)
        ok &= !watched[1 + i].revents || pass_on(self, i) >= 0;
    return ok;
}

void streams_finish(streams *self)
{
    for (size_t i = 0; i < COUNT_OF(self->printed); i++)
        for (ssize_t total = 0, count = 1;
             self->printed[i] >= 0 && count > 0 && total <= MOST_PIPE_BYTES; total += count)
            count = pass_on(self, i);
    descriptor_discard(&self->input);
    buffer_free(&self->unsent);
}
