#include "box/proxy/mask.h"

static void cover_keys(buffer *text, span key)
{
    char *end = text->bytes + text->length;
    for (char *at = text->bytes; (at = memmem(at, (size_t)(end - at), key.bytes, key.length));
         at += key.length)
        memset(at, '*', key.length);
}

static size_t length_of_possible_start(span text, span key)
{
    size_t length = text.length < key.length ? text.length : key.length - 1;
    while (length && !span_starts_with(key, (span){text.bytes + text.length - length, length}))
        length--;
    return length;
}

void mask_add(key_mask *mask, span bytes, buffer *out)
{
    buffer *held = &mask->held;
    if (!mask->key.length || !bytes.length) {
        buffer_add(out, bytes);
        return;
    }
    buffer_add(held, bytes);
    out->failed |= held->failed;
    if (held->failed)
        return;
    cover_keys(held, mask->key);
    span settled = buffer_span(held);
    settled.length -= length_of_possible_start(settled, mask->key);
    buffer_add(out, settled);
    buffer_drop_start(held, settled.length);
}

void mask_finish(key_mask *mask, buffer *out)
{
    buffer_add(out, buffer_span(&mask->held));
    buffer_clear(&mask->held);
}
