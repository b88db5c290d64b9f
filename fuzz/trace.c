/* Replay, of the bytes as they are and as a forger would seal them. */
#include "fuzz.h"

#include "base/memory.h"
#include "gate/policy/builtins.h"
#include "gate/replay/replay.h"

/* Takes `,"key":"` with a digest and a quote off the end of `line`, if they are there. */
static void drop_digest(span *line, span start)
{
    size_t length = start.length + DIGEST_LENGTH + 1;
    if (line->length >= length &&
        span_starts_with((span){line->bytes + line->length - length, length}, start))
        line->length -= length;
}

/* Follows docs/reference/traces.md, and shares no code with the writer. */
static void add_sealed(buffer *out, span line, digest *last)
{
    line.length -= line.length > 0;
    drop_digest(&line, SPAN(",\"hash\":\""));
    drop_digest(&line, SPAN(",\"prev\":\""));
    size_t start = out->length;
    buffer_add(out, line);
    if (last->hex[0])
        buffer_printf(out, ",\"prev\":\"%s\"", last->hex);
    buffer_add_byte(out, '}');
    *last = digest_of((span){out->bytes + start, out->length - start});
    out->length--;
    buffer_printf(out, ",\"hash\":\"%s\"}\n", last->hex);
}

static buffer seal(span text)
{
    buffer out = {0};
    digest last = {0};
    for (const char *end; (end = memchr(text.bytes, '\n', text.length));) {
        add_sealed(&out, span_between(text.bytes, end), &last);
        text = span_between(end + 1, text.bytes + text.length);
    }
    return out;
}

static bool is_sound_and_current(span text)
{
    const char *culprit;
    fault error;
    replay_result *replayed = replay_trace((trace_source){"trace.jsonl", text}, (replay_pins){0},
                                           &builtin_registry, &culprit, &error);
    bool is_sound = replayed && replay_is_sound(replayed) && !replayed->is_legacy;
    memory_free(replayed);
    return is_sound;
}

/* A trace holds only if every hash in it is right. */
void fuzz_trace(span bytes)
{
    buffer sealed = seal(bytes);
    if (!span_equals(bytes, buffer_span(&sealed)))
        DEMAND(!is_sound_and_current(bytes));
    is_sound_and_current(buffer_span(&sealed));
    buffer_free(&sealed);
}
