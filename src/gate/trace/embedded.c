#include "gate/trace/embedded.h"

#include "formats/json_reader.h"
#include "formats/json_string.h"

#include <nettle/base64.h>
#include <stdio.h>

/* Escaping can make a record six times the size of its input, which is more than a tree can
 * address. So only the short head is parsed, and the contents are decoded where they lie. */
enum { LONGEST_HEAD = 64 << 10 };

typedef struct {
    span head;
    span contents; /* inside their quotes; no bytes if the record has none */
    bool is_base64;
} input_record;

/* Splits the body of a record into its head and its contents, at the key `text` or `base64`. A
 * quote is escaped inside any JSON text, so a marker that is found can only be the key itself. */
static input_record split(span body)
{
    const span markers[] = {SPAN(",\"text\":\""), SPAN(",\"base64\":\"")};
    size_t searched = body.length < LONGEST_HEAD ? body.length : LONGEST_HEAD;
    const char *closing_quote = body.bytes + body.length - 1;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const char *marker = memmem(body.bytes, searched, markers[i].bytes, markers[i].length);
        if (marker && marker + markers[i].length <= closing_quote)
            return (input_record){span_between(body.bytes, marker),
                                  span_between(marker + markers[i].length, closing_quote), i == 1};
    }
    return (input_record){.head = {body.bytes, searched}};
}

static bool decode_text(span escaped, buffer *out)
{
    const char *end = escaped.bytes + escaped.length;
    for (const char *at = escaped.bytes; at < end;) {
        const char *special = json_skip_plain(at, end);
        buffer_add(out, span_between(at, special));
        at = special;
        if (at < end && !json_unescape_one(&at, out))
            return false;
    }
    return true;
}

static bool decode_base64(span encoded, buffer *out)
{
    struct base64_decode_ctx state;
    base64_decode_init(&state);
    out->length = encoded.length;
    return base64_decode_update(&state, &out->length, (uint8_t *)out->bytes, encoded.length,
                                encoded.bytes) &&
           base64_decode_final(&state);
}

static bool decode(trace_reader *in, input_record record, input_role role, span name,
                   recorded_input *recorded)
{
    buffer contents = {0};
    bool ok = buffer_reserve(&contents, record.contents.length) &&
              (record.is_base64 ? decode_base64 : decode_text)(record.contents, &contents);
    if (contents.failed)
        reader_out_of_memory(in);
    if (ok) {
        recorded->sha256 = digest_of(buffer_span(&contents));
        recorded->source = input_from_buffer(role, name, &contents);
    }
    buffer_free(&contents);
    return ok;
}

static bool parse_head(trace_reader *in, span head, value *tree)
{
    char *closed = arena_alloc(&in->pool, head.length + 2);
    if (!closed)
        return reader_out_of_memory(in);
    memcpy(closed, head.bytes, head.length);
    memcpy(closed + head.length, "}", 2);
    fault cause;
    bool ok = json_read((span){closed, head.length + 1}, 1, &in->pool, tree, &cause);
    return ok || (cause.kind == FAULT_OUT_OF_MEMORY && reader_out_of_memory(in));
}

static bool extract(trace_reader *in, input_role role, recorded_input *recorded)
{
    if (in->body.length == 0)
        return false;
    input_record record = split(in->body);
    value head = {0};
    if (!parse_head(in, record.head, &head))
        return false;
    const value *name = value_get(&head, SPAN("name"));
    const value *unreadable = value_get(&head, SPAN("unreadable"));
    if (!value_is_text(value_get(&head, SPAN("role")), input_role_name(role)) ||
        !value_is(name, VALUE_TEXT))
        return false;
    if (record.contents.bytes)
        return decode(in, record, role, value_span(name), recorded);
    if (value_is(unreadable, VALUE_TEXT))
        recorded->source = input_unreadable(role, value_span(name), value_span(unreadable));
    return recorded->source.path != NULL;
}

/* Whether the record is, to the byte, what vetbox writes for this input, with its digest and
 * escapes. Writing it again and comparing the hashes shows that without holding a second copy. */
static bool is_spelt_as_ours(trace_reader *in, const recorded_input *recorded)
{
    chain again;
    chain_start(&again, CHAIN_ONLY_HASHED);
    again.last = in->before;
    record_write_input(&again, &recorded->source, &recorded->sha256);
    const char *unreadable = recorded->source.unreadable;
    if (chain_body(&again)->failed || (unreadable && strcmp(unreadable, OUT_OF_MEMORY) == 0))
        reader_out_of_memory(in);
    chain_free(&again);
    return in->matches_hash && strcmp(again.last.hex, in->hash.hex) == 0;
}

bool embedded_sees(const trace_reader *in, input_role role)
{
    char start[64];
    snprintf(start, sizeof start, "{\"type\":\"input\",\"role\":\"%s\"", input_role_name(role));
    return span_starts_with(in->body, span_of(start));
}

bool embedded_read(trace_reader *in, input_role role, recorded_input *recorded)
{
    if (!extract(in, role, recorded))
        return diverge(in->found, DIVERGED_RESULT, in->number + reader_at_end(in),
                       "the %s should be recorded here, and is not", input_role_name(role));
    if (!is_spelt_as_ours(in, recorded))
        diverge(in->found, DIVERGED_RESULT, in->number,
                "the embedded %s does not match its sha256, or its record was changed",
                input_role_name(role));
    reader_advance(in);
    return true;
}
