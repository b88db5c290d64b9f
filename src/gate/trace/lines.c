#include "gate/trace/lines.h"

#include "base/system/file.h"

#include <errno.h>
#include <inttypes.h>

enum { READ_BYTES = 128 << 10, AHEAD_BYTES = 512 << 10, ORDINARY_CAPACITY = 8 * AHEAD_BYTES };

static span unconsumed(const line_reader *in)
{
    span all = buffer_span(&in->held.text);
    return (span){all.bytes + in->consumed, all.length - in->consumed};
}

/* Forgets the lines that have been taken. It also gives back the room that a long line needed,
 * before the tree of the document in that line is built. */
static void drop_consumed(line_reader *in)
{
    if (in->consumed == 0)
        return;
    buffer *text = &in->held.text;
    if (text->capacity > ORDINARY_CAPACITY) {
        buffer smaller = {0};
        buffer_add(&smaller, unconsumed(in));
        buffer_free(text);
        *text = smaller;
    } else {
        buffer_drop_start(text, in->consumed);
    }
    in->consumed = in->held.sound_bytes = 0;
}

static size_t sound_length(const line_reader *in, span text)
{
    size_t length = 0;
    for (;;) {
        const char *start = text.bytes + length;
        const char *end = memchr(start, '\n', text.length - length);
        if (!end || !in->is_sound(span_between(start, end)))
            return length;
        length += (size_t)(end - start) + 1;
    }
}

/* Like file_read_some(), from the descriptor or from the bytes in memory. */
static ptrdiff_t read_some(line_reader *in, buffer *text, size_t most)
{
    if (in->descriptor >= 0)
        return file_read_some(in->descriptor, text, most);
    size_t count = in->unread.length < most ? in->unread.length : most;
    if (count) {
        buffer_add(text, (span){in->unread.bytes, count});
        in->unread = (span){in->unread.bytes + count, in->unread.length - count};
    }
    errno = ENOMEM;
    return text->failed ? -1 : (ptrdiff_t)count;
}

static void read_ahead(void *context)
{
    line_reader *in = context;
    if (read_some(in, &in->ahead.text, AHEAD_BYTES) < 0)
        in->ahead_failure = errno;
    in->ahead.sound_bytes = sound_length(in, buffer_span(&in->ahead.text));
}

/* Starts the second thread on the next block, unless the file is too small to be worth it. `held`
 * must have a whole line. */
static void consider_reading_ahead(line_reader *in)
{
    if (in->total_consumed < AHEAD_BYTES || in->held.text.capacity > ORDINARY_CAPACITY)
        return;
    const char *end = in->held.text.bytes + in->held.text.length;
    const char *last_line = end;
    while (last_line[-1] != '\n')
        last_line--;
    in->is_reading_ahead = true;
    buffer_clear(&in->ahead.text);
    buffer_add(&in->ahead.text, span_between(last_line, end));
    errand_start(&in->reading, read_ahead, in);
}

/* This and read_here() add to `held`. They return how many bytes are new, or -1 with errno set. */
static ptrdiff_t take_ahead(line_reader *in)
{
    errand_await(&in->reading);
    in->is_reading_ahead = false;
    errno = in->ahead.text.failed ? ENOMEM : in->ahead_failure;
    if (errno)
        return -1;
    size_t known = unconsumed(in).length;
    line_block used = in->held;
    in->held = in->ahead;
    in->ahead = used;
    in->consumed = 0;
    return (ptrdiff_t)(in->held.text.length - known);
}

static ptrdiff_t read_here(line_reader *in)
{
    drop_consumed(in);
    return read_some(in, &in->held.text, READ_BYTES);
}

static bool read_more(line_reader *in, fault *error)
{
    ptrdiff_t count = in->is_reading_ahead ? take_ahead(in) : read_here(in);
    if (count < 0)
        return fault_from_errno(error, "cannot read the file");
    in->at_end = count == 0;
    return true;
}

static file_line take_line(line_reader *in, size_t length, bool has_newline)
{
    if (length == 0 && !has_newline)
        return (file_line){0};
    const char *start = in->held.text.bytes + in->consumed;
    bool is_known_sound = in->consumed < in->held.sound_bytes;
    in->consumed += length + has_newline;
    in->total_consumed += length + has_newline;
    return (file_line){{start, length}, has_newline, is_known_sound};
}

bool lines_next(line_reader *in, uint64_t limit, file_line *line, fault *error)
{
    if (in->held.text.capacity > ORDINARY_CAPACITY && !in->at_end)
        drop_consumed(in);
    bool has_read = false;
    for (size_t searched = 0;; has_read = true) {
        span rest = unconsumed(in);
        const char *newline = memchr(rest.bytes + searched, '\n', rest.length - searched);
        size_t length = newline ? (size_t)(newline - rest.bytes) : rest.length;
        if (length > limit)
            return fault_set(error, "a line is longer than the limit of %" PRIu64 " MiB",
                             limit >> 20);
        if (newline && has_read)
            consider_reading_ahead(in);
        if (newline || in->at_end) {
            *line = take_line(in, length, newline != NULL);
            return true;
        }
        searched = rest.length;
        if (!read_more(in, error))
            return false;
    }
}

void lines_free(line_reader *in)
{
    errand_await(&in->reading);
    buffer_free(&in->held.text);
    buffer_free(&in->ahead.text);
}
