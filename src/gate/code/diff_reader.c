#include "gate/code/diff_reader.h"

#include "base/text.h"
#include "formats/decode.h"
#include "gate/code/diff_parser.h"
#include "gate/code/diff_places.h"

/* Only LF ends a line, as in git. A CR elsewhere stays in the text, where rules can see it. */
void diff_advance(diff_parser *in)
{
    size_t left = in->rest.length;
    in->is_at_end = left == 0;
    in->line_number += !in->is_at_end;
    in->line = span_take_until(&in->rest, '\n');
    in->is_line_cut = left && in->line.length == left;
    if (diff_line_starts(in, "@@ -"))
        in->is_crlf = span_ends_with(in->line, SPAN("\r"));
    in->line.length -= span_ends_with(in->line, SPAN("\r"));
    in->line.length -= in->is_crlf && span_ends_with(in->line, SPAN("\r"));
}

bool diff_refuse(const diff_parser *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(in->error, (position){in->line_number, 1}, format, arguments);
    va_end(arguments);
    return false;
}

span diff_valid_text(diff_parser *in, span bytes)
{
    if (text_valid_length(bytes) == bytes.length)
        return bytes;
    while (bytes.length) {
        int32_t code_point;
        size_t length = text_decode(bytes, &code_point);
        text_encode(&in->out->spelling, length ? code_point : (unsigned char)bytes.bytes[0]);
        bytes = span_after(bytes, length ? length : 1);
    }
    value text = builder_spelt(in->out, VALUE_TEXT);
    return text.kind == VALUE_TEXT ? value_span(&text) : SPAN("");
}

static void put_text_or_null(tree_builder *out, span key, span text)
{
    builder_put(out, key, text.length ? builder_text(out, text) : builder_null(out));
}

/* Puts the values in `items` under `key` as a list, and empties `items`. */
static void put_list(tree_builder *out, span key, buffer *items)
{
    value list = value_make(VALUE_LIST, NULL, 0, out->offset);
    out->failed |= items->failed || !value_fill_list(&list, (const value *)items->bytes,
                                                     items->length / sizeof(value), out->pool);
    buffer_clear(items);
    builder_put(out, key, list);
}

static value make_file(diff_parser *in, const file_header *file, size_t offset)
{
    static const char *const statuses[] = {"modified", "added", "deleted", "renamed", "copied"};
    tree_builder *out = in->out;
    out->offset = offset;
    size_t mark = builder_open(out);
    builder_put(out, SPAN("path"), builder_text(out, file->path));
    put_text_or_null(out, SPAN("old_path"), file->status == FILE_ADDED ? SPAN("") : file->old_path);
    builder_put(out, SPAN("status"), builder_text(out, span_of(statuses[file->status])));
    put_text_or_null(out, SPAN("mode"), file->status == FILE_DELETED ? file->old_mode : file->mode);
    put_text_or_null(out, SPAN("old_mode"), file->old_mode);
    builder_put(out, SPAN("binary"), builder_flag(out, file->is_binary));
    put_list(out, SPAN("added"), &in->added);
    put_list(out, SPAN("removed"), &in->removed);
    put_list(out, SPAN("context"), &in->context);
    put_list(out, SPAN("hunks"), &in->hunks);
    return builder_close_object(out, mark);
}

/* Whether a header of `diff -u` starts here. git demands all of ---, +++ and @@, so a message may
 * hold a line of dashes. */
static bool is_at_plain_header(const diff_parser *in)
{
    span ahead = in->rest;
    return diff_line_starts(in, "--- ") &&
           span_starts_with(span_take_until(&ahead, '\n'), SPAN("+++ ")) &&
           span_starts_with(ahead, SPAN("@@ -"));
}

static bool read_file(diff_parser *in, bool is_from_git)
{
    file_header file = {0};
    size_t offset = diff_offset(in);
    if (!(is_from_git ? diff_read_git_header : diff_read_plain_header)(in, &file))
        return false;
    diff_places_add(&in->places, (diff_place){.offset = (uint32_t)offset});
    if (!file.is_binary && !diff_read_hunks(in, &file))
        return false;
    diff_prose_note_file(in);
    builder_add(in->out, make_file(in, &file, offset));
    return true;
}

static bool read_all(diff_parser *in)
{
    for (size_t files = 0; !in->is_at_end;) {
        bool is_from_git = diff_line_starts(in, "diff --git ");
        bool is_file = is_from_git || is_at_plain_header(in);
        if (is_file && ++files > LIMIT_DIFF_FILES)
            return diff_refuse(in, "the diff has more than the limit of %d files",
                               LIMIT_DIFF_FILES);
        if (!(is_file ? read_file(in, is_from_git) : diff_pass_prose(in)))
            return false;
    }
    return diff_prose_finish(in);
}

/* Leaves a note if the paths were read without prefixes. A diff does not say whether the first
 * folder of a path is one, so users are told of the less usual reading. */
static bool note_absent_prefixes(const diff_parser *in, const value *files, reading *result)
{
    bool has_folder = false;
    for (size_t i = 0; in->prefixes == PREFIXES_ABSENT && i < value_length(files); i++)
        has_folder |=
            span_holds(value_span(value_get(value_item(files, i), SPAN("path"))), SPAN("/"));
    return !has_folder ||
           reading_add_note(result, in->out->pool, NOTE_NO_PREFIXES, 0,
                            "the paths have no prefixes such as a/ and b/, so they were read "
                            "whole, as `git apply -p0` reads them");
}

bool diff_read_files(uint32_t lines_before, tree_builder *out, reading *result, value *files,
                     fault *error)
{
    span text = result->source.text;
    diff_parser in = {
        .text = text, .rest = span_after(text, text_bom_length(text)), .out = out, .error = error};
    for (uint32_t i = 0; i <= lines_before; i++)
        diff_advance(&in);
    size_t mark = builder_open(out);
    bool ok = read_all(&in);
    out->offset = 0;
    *files = builder_close_list(out, mark);
    if (ok && (out->failed || !note_absent_prefixes(&in, files, result) ||
               !diff_places_attach(&in.places, *files, out->pool, &result->source)))
        ok = fault_out_of_memory(error);
    buffer *const all[] = {&in.added, &in.removed, &in.context, &in.hunks, &in.places};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_free(all[i]);
    return ok;
}

static bool refuse_no_diff(span text, fault *error)
{
    if (text_is_blank(span_after(text, text_bom_length(text))))
        return fault_set(error, "the diff is empty, so there is no change to judge");
    return fault_at(error, (position){1, 1},
                    "this holds no diff: no line starts with 'diff --git', or with '---' above "
                    "'+++' and '@@'; give what `git diff` writes without --stat, --name-only or "
                    "--graph");
}

static bool has_only_returns(span text)
{
    return !span_holds(text, SPAN("\n")) && span_holds(text, SPAN("\r"));
}

bool diff_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    const char *encoding = options.encoding ? options.encoding : encoding_of_mark(bytes);
    result->source.text = bytes;
    if (encoding && !decode_text(bytes, encoding, pool, &result->source.text, error))
        return false;
    if (has_only_returns(result->source.text))
        return fault_at(error, (position){1, 1},
                        "the lines of this diff end in CR alone; save it with LF or CRLF");
    tree_builder out = {.pool = pool};
    value files;
    bool ok = diff_read_files(0, &out, result, &files, error) &&
              (value_length(&files) || refuse_no_diff(result->source.text, error));
    size_t mark = builder_open(&out);
    builder_put(&out, SPAN("files"), files);
    builder_put(&out, SPAN("verify"), value_make(VALUE_LIST, NULL, 0, 0));
    result->root = builder_close_object(&out, mark);
    return builder_finish(&out, error) && ok;
}
