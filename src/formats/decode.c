#include "formats/decode.h"

#include "base/text.h"

#include <errno.h>

/* Whether a name is safe to give to iconv, which takes the empty one for the locale's encoding, and
 * drops bytes after "//IGNORE". */
static bool is_plain_name(const char *encoding)
{
    for (const char *at = encoding; *at; at++)
        if (!ascii_is_letter(*at) && !ascii_is_digit(*at) && !strchr("-_.:", *at))
            return false;
    return *encoding != '\0' && strlen(encoding) <= LIMIT_ENCODING_NAME_BYTES;
}

bool decoder_open(decoder *self, const char *encoding, fault *error)
{
    *self = (decoder){.encoding = encoding};
    if (is_plain_name(encoding)) {
        self->converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)self->converter != -1)
            return true;
    }
    return fault_set(error, "unknown encoding %s; `iconv -l` lists the names, such as windows-1252",
                     text_quote(span_of(encoding)).text);
}

void decoder_close(decoder *self)
{
    iconv_close(self->converter);
    buffer_free(&self->text);
}

bool encoding_check(const char *encoding, fault *error)
{
    decoder trial;
    if (!decoder_open(&trial, encoding, error))
        return false;
    decoder_close(&trial);
    return true;
}

const char *encoding_of_mark(span bytes)
{
    bool is_utf16 =
        span_starts_with(bytes, SPAN("\xff\xfe")) || span_starts_with(bytes, SPAN("\xfe\xff"));
    return is_utf16 ? "UTF-16" : NULL;
}

static bool refuse(span decoded, span rest, bool is_cut, const char *encoding, fault *error)
{
    position at = position_at(decoded, decoded.length);
    if (is_cut)
        return fault_at(error, at, "the input is truncated: it ends inside a character");
    bool is_western = span_equals_ignoring_case(span_of(encoding), SPAN("windows-1252"));
    bool is_utf16 = decoded.length == 0 && encoding_of_mark(rest);
    return fault_at(error, at,
                    "byte 0x%02x is not %s; name the file's encoding, as in --encoding %s",
                    (unsigned char)rest.bytes[0], text_show(span_of(encoding)).text,
                    is_utf16     ? "utf-16"
                    : is_western ? "utf-8 or windows-1256"
                                 : "windows-1252");
}

/* Converts `bytes` into `self->text`. The last call of iconv has no input, and flushes what some
 * encodings hold back in case an accent follows. */
static bool convert(decoder *self, span bytes, fault *error)
{
    buffer *out = &self->text;
    char *rest = (char *)bytes.bytes;
    size_t left = bytes.length;
    while (out->length <= LIMIT_DOCUMENT_BYTES && buffer_reserve(out, left + 16)) {
        bool is_last = left == 0;
        char *end = out->bytes + out->length;
        size_t room = out->capacity - out->length - 1;
        bool stopped =
            iconv(self->converter, is_last ? NULL : &rest, &left, &end, &room) == SIZE_MAX;
        out->length = (size_t)(end - out->bytes);
        if (stopped && errno != E2BIG)
            return refuse(buffer_span(out), (span){rest, left}, errno == EINVAL, self->encoding,
                          error);
        if (is_last && !stopped)
            return true;
    }
    if (out->failed)
        return fault_out_of_memory(error);
    return fault_set(error, "as UTF-8, the document is larger than the size limit of %d MiB",
                     LIMIT_DOCUMENT_BYTES >> 20);
}

bool decoder_run(decoder *self, span bytes, arena *pool, span *text, fault *error)
{
    buffer_clear(&self->text);
    if (!convert(self, bytes, error))
        return false;
    span converted = buffer_span(&self->text);
    /* Some iconvs pass on numbers beyond Unicode. */
    size_t valid = text_valid_length(converted);
    if (valid < converted.length)
        return refuse((span){converted.bytes, valid}, (span){converted.bytes + valid, 1}, false,
                      self->encoding, error);
    *text = (span){arena_string(pool, converted), converted.length};
    return text->bytes || fault_out_of_memory(error);
}

bool decode_text(span bytes, const char *encoding, arena *pool, span *text, fault *error)
{
    *text = bytes;
    if (!encoding && text_valid_length(bytes) == bytes.length)
        return true;
    decoder in;
    if (!decoder_open(&in, encoding ? encoding : "UTF-8", error))
        return false;
    bool ok = decoder_run(&in, bytes, pool, text, error);
    decoder_close(&in);
    return ok;
}
