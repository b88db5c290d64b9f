#include "run/streams.h"

#include "base/system/descriptors.h"
#include "base/system/file.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <unistd.h>

/* MOST_PIPE_BYTES is the most that a pipe can hold. */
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
        watched[1 + i] = (struct pollfd){self->unwritten.length ? -1 : self->printed[i], POLLIN, 0};
    if (self->unwritten.length)
        watched[1] = (struct pollfd){self->destination, POLLOUT, 0};
}

static void feed(streams *self)
{
    buffer *unsent = &self->unsent;
    ssize_t sent = -1;
    bool has_any = unsent->length || file_read_some(STDIN_FILENO, unsent, STEP_BYTES) > 0;
    if (has_any)
        sent = write(self->input, unsent->bytes, unsent->length);
    if (sent > 0) {
        buffer_drop_start(unsent, (size_t)sent);
    } else if (!has_any || errno != EAGAIN) {
        descriptor_discard(&self->input);
        buffer_clear(unsent);
    }
}

/* Reads what one of the command's pipes has, and returns how many bytes came. */
static size_t take_printed(streams *self, size_t index)
{
    if (self->printed[index] < 0 || !buffer_reserve(&self->unwritten, STEP_BYTES))
        return 0;
    ssize_t count = read(self->printed[index], self->unwritten.bytes, STEP_BYTES);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        self->printed[index] = -1;
    self->destination = index ? STDERR_FILENO : STDOUT_FILENO;
    self->unwritten.length = count > 0 ? (size_t)count : 0;
    return self->unwritten.length;
}

static bool write_some(streams *self, size_t most)
{
    span part = {self->unwritten.bytes,
                 self->unwritten.length < most ? self->unwritten.length : most};
    bool ok = file_write_all(self->destination, part);
    if (!ok && !self->failure)
        self->failure = errno;
    buffer_drop_start(&self->unwritten, ok ? part.length : self->unwritten.length);
    return ok;
}

/* The caller's own streams may block. So each write is small enough for a pipe that has any room,
 * and a reader that stalls does not make the caller deaf to signals. */
bool streams_step(streams *self, const struct pollfd *watched)
{
    if (watched[0].revents)
        feed(self);
    if (self->unwritten.length)
        return !watched[1].revents || write_some(self, PIPE_BUF);
    /* The last stream is the quietest, and must not wait behind a flood on the first. */
    for (size_t i = COUNT_OF(self->printed); i-- > 0 && !self->unwritten.length;)
        if (watched[1 + i].revents)
            take_printed(self, i);
    self->failure = self->unwritten.failed ? ENOMEM : self->failure;
    return !self->unwritten.failed;
}

/* Passes on what one pipe still holds, but no more than it can hold, in case a server fills it. */
static void drain_printed(streams *self, size_t which)
{
    for (size_t total = 0; total <= MOST_PIPE_BYTES;) {
        size_t count = take_printed(self, which);
        if (!count)
            return;
        write_some(self, SIZE_MAX);
        total += count;
    }
}

void streams_finish(streams *self)
{
    if (self->unwritten.length)
        write_some(self, SIZE_MAX);
    for (size_t i = 0; i < COUNT_OF(self->printed); i++)
        drain_printed(self, i);
    self->failure = self->unwritten.failed || self->unsent.failed ? ENOMEM : self->failure;
    descriptor_discard(&self->input);
    buffer_free(&self->unsent);
    buffer_free(&self->unwritten);
}
