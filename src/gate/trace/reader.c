#include "gate/trace/reader.h"

#include "formats/json_reader.h"

/* Where a record's hash and link stand in its line. */
typedef struct {
    span hash;
    span prev;        /* no bytes if there is none */
    span hash_member; /* with its comma: the part that the hash does not cover */
    span body;        /* what precedes both, if they come last */
} seal;

bool reader_out_of_memory(trace_reader *in)
{
    in->failed = true;
    return fault_out_of_memory(in->error);
}

const value *reader_tree(trace_reader *in)
{
    if (!in->is_parsed && !reader_at_end(in) && in->text.length <= LIMIT_DOCUMENT_BYTES) {
        ((char *)in->text.bytes)[in->text.length] = '\0';
        /* A header of 0.1.0 holds the document one level down. */
        bool ok = json_read(in->text, LIMIT_DEPTH + 1, &in->pool, &in->tree, &in->syntax_error);
        if (!ok && in->syntax_error.kind == FAULT_OUT_OF_MEMORY)
            reader_out_of_memory(in);
        in->is_object = ok && in->tree.kind == VALUE_OBJECT;
        in->is_parsed = true;
    }
    return in->is_object ? &in->tree : NULL;
}

/* If `*text` ends in `opener`, a digest and a quote, takes those off and returns the digest. */
static span take_last_digest(span *text, span opener)
{
    size_t length = opener.length + DIGEST_LENGTH + 1;
    if (text->length < length)
        return (span){0};
    const char *member = text->bytes + text->length - length;
    if (memcmp(member, opener.bytes, opener.length) != 0 || member[length - 1] != '"')
        return (span){0};
    text->length -= length;
    return (span){member + opener.length, DIGEST_LENGTH};
}

static bool find_seal_at_end(span line, seal *found)
{
    if (line.length == 0 || line.bytes[line.length - 1] != '}')
        return false;
    span rest = {line.bytes, line.length - 1};
    found->hash = take_last_digest(&rest, SPAN(",\"hash\":\""));
    if (!found->hash.bytes)
        return false;
    found->hash_member = (span){rest.bytes + rest.length, line.length - 1 - rest.length};
    found->prev = take_last_digest(&rest, SPAN(",\"prev\":\""));
    found->body = rest;
    return true;
}

/* Finds the hashes of a record that does not end with them. vetbox 0.1.0 sorted its keys, so its
 * hashes stand in the middle. */
static bool find_seal_by_parsing(trace_reader *in, seal *found)
{
    const value *hash = value_get(reader_tree(in), SPAN("hash"));
    const value *prev = value_get(reader_tree(in), SPAN("prev"));
    if (!value_is(hash, VALUE_TEXT) || value_length(hash) != DIGEST_LENGTH)
        return false;
    const span key = SPAN("\"hash\":");
    const char *start = in->text.bytes + hash->offset - key.length;
    const char *end = in->text.bytes + hash->offset + DIGEST_LENGTH + 2;
    *found = (seal){
        .hash = value_span(hash),
        .hash_member = *end == ',' ? span_between(start, end + 1) : span_between(start - 1, end),
    };
    if (prev)
        found->prev = prev->kind == VALUE_TEXT ? value_span(prev) : SPAN("?");
    return true;
}

static bool hash_holds(span line, const seal *found)
{
    digester state;
    digester_start(&state);
    digester_add(&state, span_between(line.bytes, found->hash_member.bytes));
    digester_add(&state, span_between(found->hash_member.bytes + found->hash_member.length,
                                      line.bytes + line.length));
    digest actual = digester_finish(&state);
    return span_equals(digest_span(&actual), found->hash);
}

static bool is_sealed_as_ours(span line)
{
    seal found;
    return find_seal_at_end(line, &found) && hash_holds(line, &found);
}

static void check_link(trace_reader *in, bool is_known_sound)
{
    seal found;
    if (!find_seal_at_end(in->text, &found) && !find_seal_by_parsing(in, &found)) {
        diverge(in->found, DIVERGED_CHAIN, in->number, "this is no record with a hash%s%s",
                in->syntax_error.message[0] ? ": " : "", in->syntax_error.message);
        return;
    }
    memcpy(in->hash.hex, found.hash.bytes, DIGEST_LENGTH);
    in->body = found.body;
    in->matches_hash = is_known_sound || hash_holds(in->text, &found);
    if (!in->matches_hash)
        diverge(in->found, DIVERGED_CHAIN, in->number,
                "the record does not match its hash: it was changed");
    bool follows =
        in->number == 1 ? !found.prev.bytes : span_equals(found.prev, digest_span(&in->before));
    if (!follows && (in->number == 1 || in->before.hex[0]))
        diverge(
            in->found, DIVERGED_CHAIN, in->number,
            "the record is not linked to the one before it: records were dropped, added or moved");
}

/* Takes a carriage return off the line, and reports the first as a divergence. Git on Windows adds
 * them to files that it takes for text. */
static void take_off_carriage_return(trace_reader *in)
{
    if (in->text.length == 0 || in->text.bytes[in->text.length - 1] != '\r')
        return;
    in->text.length--;
    if (!in->found->has[DIVERGED_CHAIN])
        diverge(in->found, DIVERGED_CHAIN, in->number,
                "the line ends were changed to CRLF; copy traces as binary files");
}

static void advance(trace_reader *in, uint64_t line_limit)
{
    arena_reset(&in->pool);
    in->matches_hash = in->is_parsed = in->is_object = false;
    in->text = in->body = (span){0};
    in->syntax_error.message[0] = '\0';
    file_line line;
    in->failed = in->failed || !lines_next(&in->lines, line_limit, &line, in->error);
    if (in->failed || !line.text.bytes)
        return;
    in->text = line.text;
    in->number++;
    in->before = in->hash;
    in->hash = (digest){0};
    take_off_carriage_return(in);
    if (line.has_newline)
        check_link(in, line.is_known_sound);
    else
        diverge(in->found, DIVERGED_CHAIN, in->number, "the record is cut off");
}

void reader_advance(trace_reader *in)
{
    advance(in, LIMIT_TRACE_LINE_BYTES);
}

static bool shares_start(span text, span start)
{
    return span_starts_with(text, start) || (text.length > 1 && span_starts_with(start, text));
}

/* Whether the first line could belong to a trace, even a damaged one. Damage is a divergence, while
 * another kind of file is an error. */
static bool looks_like_trace(trace_reader *in)
{
    if (in->hash.hex[0])
        return in->body.bytes || value_get(reader_tree(in), SPAN("type"));
    if (shares_start(in->text, SPAN("{\"type\":\"header\",\"format\":")))
        return true;
    return shares_start(in->text, SPAN("{\"doc\":")) &&
           (!reader_tree(in) || value_get(reader_tree(in), SPAN("doc_sha")));
}

bool reader_open(trace_reader *in, int descriptor, span bytes, divergences *found, fault *error)
{
    *in = (trace_reader){
        .lines = {.descriptor = descriptor, .unread = bytes, .is_sound = is_sealed_as_ours},
        .found = found,
        .error = error};
    advance(in, LIMIT_DOCUMENT_BYTES);
    bool is_trace = !reader_at_end(in) && looks_like_trace(in);
    if (in->failed)
        return false;
    if (reader_at_end(in))
        return fault_set(error, "the file is empty, so it is no trace");
    return is_trace ||
           fault_at(error, (position){1, 1},
                    "this is no vetbox trace; `vetbox validate --trace FILE` writes one");
}

void reader_close(trace_reader *in)
{
    lines_free(&in->lines);
    arena_free(&in->pool);
}
