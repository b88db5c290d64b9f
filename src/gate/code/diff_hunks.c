/* Reads the hunks of one file. Only the counts in a hunk's header say where it ends, so a hunk that
 * does not match them is refused. */
#include "base/text.h"
#include "gate/code/diff_parser.h"
#include "gate/code/diff_places.h"

/* The old or the new file, as far as the current hunk has got in it. */
typedef struct {
    int64_t next;   /* the number of its next line */
    int64_t left;   /* how many more lines the hunk promises */
    bool has_ended; /* a line was marked as its last, with no newline */
} hunk_side;

typedef struct {
    hunk_side old, new;
    size_t index;
    uint32_t header_line;
    bool is_deleted;
} hunk;

/* Reads "12,3" or "12". An empty range names the line before it. */
static bool take_range(span *text, hunk_side *side, int64_t *start)
{
    side->left = 1;
    if (!span_take_number(text, start) ||
        (span_take(text, ",") && !span_take_number(text, &side->left)))
        return false;
    side->next = *start + (side->left == 0);
    return side->next > 0;
}

static void put_count(tree_builder *out, span key, int64_t count)
{
    builder_put(out, key, builder_count(out, (size_t)count));
}

static void put_text(diff_parser *in, span key, span bytes)
{
    builder_put(in->out, key, builder_text(in->out, diff_valid_text(in, bytes)));
}

static void close_into(buffer *list, tree_builder *out, size_t mark)
{
    value item = builder_close_object(out, mark);
    buffer_add(list, (span){(const char *)&item, sizeof item});
}

/* The line of the new file that follows what the hunk has shown so far. Where the hunk shows no
 * more, the file may have ended, so it is the line before. */
static uint32_t nearest_new_line(const hunk *at)
{
    if (at->is_deleted)
        return 0;
    return (uint32_t)(at->new.left || at->new.next == 1 ? at->new.next : at->new.next - 1);
}

/* Makes the current line the place of the values that follow. */
static bool start_place(diff_parser *in, const hunk *at, int64_t removed_line)
{
    if (in->places.length / sizeof(diff_place) >= LIMIT_DIFF_LINES)
        return diff_refuse(in, "the diff has more than the limit of %d lines", LIMIT_DIFF_LINES);
    in->out->offset = diff_offset(in);
    diff_places_add(&in->places, (diff_place){(uint32_t)in->out->offset, nearest_new_line(at),
                                              (uint32_t)removed_line});
    return true;
}

static bool read_hunk_header(diff_parser *in, const file_header *file, hunk *at)
{
    span text = span_after(in->line, strlen("@@ -"));
    int64_t old_start, new_start;
    if (!take_range(&text, &at->old, &old_start) || !span_take(&text, " +") ||
        !take_range(&text, &at->new, &new_start) || !span_take(&text, " @@"))
        return diff_refuse(in, "expected the start of a hunk, such as '@@ -1,3 +1,4 @@', found %s",
                           text_quote(in->line).text);
    if (file->status == FILE_ADDED && at->old.left)
        return diff_refuse(in, "the header says that the file is new, but this hunk has old lines");
    if (file->status == FILE_DELETED && at->new.left)
        return diff_refuse(in, "the header says that the file is deleted, but this hunk leaves "
                               "lines in it");
    at->header_line = in->line_number;
    if (!start_place(in, at, 0))
        return false;
    span_take(&text, " ");
    size_t mark = builder_open(in->out);
    put_count(in->out, SPAN("line"), new_start);
    put_count(in->out, SPAN("old_line"), old_start);
    put_text(in, SPAN("heading"), text);
    close_into(&in->hunks, in->out, mark);
    diff_advance(in);
    return true;
}

/* Whether the marks of changed words stand in the current line, or soon after it. */
static bool is_word_diff(const diff_parser *in)
{
    enum { NEAR_BYTES = 1000 };
    span near = span_after(in->text, diff_offset(in) - 1);
    near.length = near.length < NEAR_BYTES ? near.length : NEAR_BYTES;
    return span_is(in->line, "~") ||
           (span_holds(near, SPAN("{+")) && span_holds(near, SPAN("+}"))) ||
           (span_holds(near, SPAN("[-")) && span_holds(near, SPAN("-]")));
}

static bool refuse_line(const diff_parser *in, const hunk *at)
{
    if (in->is_at_end || in->is_line_cut)
        return diff_refuse(in, "the input is truncated: it ends inside the hunk of line %u%s",
                           at->header_line,
                           in->is_line_cut ? "; if only its last newline was lost, add that" : "");
    if (is_word_diff(in))
        return diff_refuse(in, "this is a diff of words; make it without --word-diff");
    return diff_refuse(in,
                       "the hunk of line %u does not match its counts: it still lacks %lld old and "
                       "%lld new lines, but this is %s",
                       at->header_line, (long long)at->old.left, (long long)at->new.left,
                       text_quote(in->line).text);
}

static void add_line(diff_parser *in, const hunk *at, bool is_old, bool is_new)
{
    size_t mark = builder_open(in->out);
    put_count(in->out, SPAN("line"), is_new ? at->new.next : at->old.next);
    if (is_old && is_new)
        put_count(in->out, SPAN("old_line"), at->old.next);
    put_text(in, SPAN("text"), span_after(in->line, in->line.length > 0));
    put_count(in->out, SPAN("hunk"), (int64_t)at->index);
    buffer *changed = is_new ? &in->added : &in->removed;
    close_into(is_old && is_new ? &in->context : changed, in->out, mark);
}

static void pass_line(hunk_side *side, bool is_last)
{
    side->next++;
    side->left--;
    side->has_ended = is_last;
}

/* Reads one line of a hunk. An empty one is context whose space an editor has trimmed. No line may
 * follow one that is marked as having no newline, since git would join the two, and so make text
 * that no rule has seen. */
static bool read_line(diff_parser *in, hunk *at)
{
    bool is_context = !in->line.length || diff_line_starts(in, " ");
    bool is_old = is_context || diff_line_starts(in, "-");
    bool is_new = is_context || diff_line_starts(in, "+");
    if (in->is_at_end || in->is_line_cut || !(is_old || is_new) || (is_old && !at->old.left) ||
        (is_new && !at->new.left))
        return refuse_line(in, at);
    if ((is_old && at->old.has_ended) || (is_new && at->new.has_ended))
        return diff_refuse(in, "this line follows one that is marked as the last of its file");
    if (!start_place(in, at, is_new ? 0 : at->old.next))
        return false;
    add_line(in, at, is_old, is_new);
    diff_advance(in);
    bool is_last = diff_line_starts(in, "\\ ");
    if (is_last)
        diff_advance(in);
    if (is_old)
        pass_line(&at->old, is_last);
    if (is_new)
        pass_line(&at->new, is_last);
    return true;
}

static bool read_hunk(diff_parser *in, const file_header *file, hunk *at)
{
    size_t changed_before = in->added.length + in->removed.length;
    if (!read_hunk_header(in, file, at))
        return false;
    while (at->old.left || at->new.left)
        if (!read_line(in, at))
            return false;
    if (in->added.failed || in->removed.failed)
        return fault_out_of_memory(in->error);
    return in->added.length + in->removed.length > changed_before ||
           fault_at(in->error, (position){at->header_line, 1},
                    "this hunk adds and removes no line; if it is a diff of words, make it "
                    "without --word-diff");
}

bool diff_read_hunks(diff_parser *in, const file_header *file)
{
    for (hunk at = {.is_deleted = file->status == FILE_DELETED}; diff_line_starts(in, "@@ -");
         at.index++)
        if (!read_hunk(in, file, &at))
            return false;
    return true;
}
