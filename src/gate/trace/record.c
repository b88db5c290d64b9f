#include "gate/trace/record.h"

#include "base/system/file.h"
#include "base/text.h"
#include "formats/json_string.h"
#include "formats/json_writer.h"

#include <nettle/base64.h>

/* How much of an input is written at a time. It is a multiple of three, so that pieces of base64
 * join without padding. */
enum { PIECE_BYTES = 48 << 10 };

static void add_if_given(buffer *out, const char *key, const char *text)
{
    if (*text) {
        buffer_printf(out, ",\"%s\":", key);
        json_add_safe_text(out, span_of(text));
    }
}

void record_add_options(buffer *out, const judging_options *options)
{
    buffer_printf(out, "{\"input_format\":\"%s\"", options->document_format->name);
    add_if_given(out, "encoding", options->encoding);
    add_if_given(out, "project", options->project);
    add_if_given(out, "sheet", options->sheet);
    for (size_t i = 0; i < options->column_count; i++) {
        buffer_add_string(out, i ? "," : ",\"columns\":[");
        json_add_text(out, span_of(options->columns[i]));
        buffer_add_string(out, i + 1 == options->column_count ? "]" : "");
    }
    if (options->baseline_format)
        buffer_printf(out, ",\"baseline_format\":\"%s\"", options->baseline_format->name);
    add_if_given(out, "baseline_project", options->baseline_project);
    for (size_t i = 0; i < options->reference_count; i++)
        buffer_printf(out, "%s\"%s\":\"%s\"%s", i ? "," : ",\"refs\":{",
                      options->references[i].name, options->references[i].format->name,
                      i + 1 == options->reference_count ? "}" : "");
    if (options->as_of.is_valid)
        buffer_printf(out, ",\"as_of\":\"%s\"", moment_show(options->as_of).text);
    buffer_add_byte(out, '}');
}

static void add_options(buffer *out, const judging_options *options)
{
    buffer_add_string(out, ",\"options\":");
    record_add_options(out, options);
}

static void add_plugins(buffer *out, plugin_list plugins)
{
    buffer_add_string(out, ",\"plugins\":[");
    for (size_t i = 0; i < plugins.count; i++) {
        buffer_printf(out, "%s{\"name\":", i ? "," : "");
        json_add_text(out, span_of(plugins.each[i].name));
        if (plugins.each[i].sha256.hex[0])
            buffer_printf(out, ",\"sha256\":\"%s\"", plugins.each[i].sha256.hex);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void record_add_header(buffer *out, const trace_header *header)
{
    buffer_printf(out, "{\"type\":\"header\",\"format\":%d,\"revision\":%zu,\"vetbox_version\":",
                  TRACE_FORMAT, header->revision);
    json_add_text(out, header->version);
    if (header->is_run)
        buffer_add_string(out, ",\"options\":{\"run\":true}");
    else
        add_options(out, &header->options);
    add_plugins(out, header->plugins);
}

void record_add_output(buffer *out, span file, const judging_options *options)
{
    buffer_add_string(out, "{\"type\":\"output\",\"file\":");
    json_add_text(out, file);
    add_options(out, options);
}

/* Adds a finding's message. Words that came from a system library are replaced by a stand-in, since
 * they may change with that library's version. */
static void add_message(buffer *out, const finding *item)
{
    span text = item->message;
    borrowed_words borrowed = item->borrowed;
    if (!borrowed.length) {
        json_add_text(out, text);
        return;
    }
    const char *after = text.bytes + borrowed.start + borrowed.length;
    buffer_add_byte(out, '"');
    json_add_escaped(out, (span){text.bytes, borrowed.start});
    buffer_add_string(out, BORROWED_STAND_IN);
    json_add_escaped(out, span_between(after, text.bytes + text.length));
    buffer_add_byte(out, '"');
}

static void add_path_and_message(buffer *out, const finding *item)
{
    buffer_add(out, SPAN(",\"path\":"));
    json_add_text(out, item->path);
    buffer_add(out, SPAN(",\"message\":"));
    add_message(out, item);
}

static void add_error(buffer *out, const finding *item)
{
    buffer_printf(out, "{\"type\":\"error\",\"role\":\"%s\",\"rule_id\":",
                  input_role_name(item->source->role));
    if (item->rule_id.length)
        json_add_text(out, item->rule_id);
    else
        buffer_add(out, SPAN("null"));
    add_path_and_message(out, item);
    if (item->at.line)
        buffer_printf(out, ",\"line\":%u,\"column\":%u", item->at.line, item->at.column);
}

void record_add_finding(buffer *out, const finding *item, size_t seq)
{
    if (item->result == OUTCOME_ERROR) {
        add_error(out, item);
        return;
    }
    buffer_add(out, SPAN("{\"type\":\"finding\",\"seq\":"));
    buffer_add_count(out, seq);
    buffer_add(out, SPAN(",\"rule_id\":"));
    json_add_text(out, item->rule_id);
    buffer_add(out, SPAN(",\"severity\":\""));
    buffer_add_string(out, severity_name(item->severity));
    buffer_add(out, item->result == OUTCOME_OK ? SPAN("\",\"ok\":true") : SPAN("\",\"ok\":false"));
    if (item->status)
        buffer_printf(out, ",\"status\":\"%s\"", status_name(item->status));
    add_path_and_message(out, item);
}

void record_add_closing(buffer *out, closing_kind kind, verdict result, finding_counts counts)
{
    buffer_printf(out,
                  "{\"type\":\"%s\",\"verdict\":\"%s\","
                  "\"counts\":{\"checked\":%zu,\"failed\":%zu,\"warned\":%zu",
                  kind == CLOSING_VERDICT ? "verdict" : "result", verdict_name(result),
                  counts.checked, counts.failed, counts.warned);
    if (counts.waived)
        buffer_printf(out, ",\"waived\":%zu", counts.waived);
    buffer_add_byte(out, '}');
}

static void add_base64(buffer *out, span bytes)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    if (buffer_reserve(out, length)) {
        base64_encode_raw(out->bytes + out->length, bytes.length, (const uint8_t *)bytes.bytes);
        out->length += length;
    }
}

static void write_contents(chain *links, span contents)
{
    buffer *out = chain_body(links);
    bool is_text = text_valid_length(contents) == contents.length;
    buffer_add_string(out, is_text ? ",\"text\":\"" : ",\"base64\":\"");
    for (size_t done = 0; done < contents.length; done += PIECE_BYTES) {
        size_t left = contents.length - done;
        span piece = {contents.bytes + done, left < PIECE_BYTES ? left : PIECE_BYTES};
        (is_text ? json_add_escaped : add_base64)(out, piece);
        chain_spill(links);
    }
    buffer_add_byte(out, '"');
}

/* Adds the last part of a path. A file's name may be any bytes and JSON can carry only text, so
 * other bytes are escaped. */
static void add_name(buffer *out, const char *path)
{
    buffer name = {0};
    text_add_escaped(&name, span_of(file_base_name(path)));
    json_add_text(out, buffer_span(&name));
    out->failed |= name.failed;
    buffer_free(&name);
}

void record_write_input(chain *links, const input *in, const digest *sha256)
{
    buffer *out = chain_body(links);
    buffer_printf(out, "{\"type\":\"input\",\"role\":\"%s\",\"name\":", input_role_name(in->role));
    add_name(out, in->path);
    if (in->unreadable) {
        buffer_add(out, SPAN(",\"unreadable\":"));
        json_add_text(out, span_of(in->unreadable));
    } else {
        buffer_printf(out, ",\"sha256\":\"%s\"", sha256->hex);
        write_contents(links, input_bytes(in));
    }
    chain_seal(links);
}
