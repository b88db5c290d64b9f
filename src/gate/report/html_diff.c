/* The files of a change, with findings at their lines. A long diff is shown from its start until
 * the page is full, and after that only around its findings. */
#include "base/text.h"
#include "gate/report/html_change.h"
#include "gate/report/html_parts.h"
#include "gate/report/markup.h"

#include <stdlib.h>

enum { LINES_AROUND_FINDING = 3, BYTES_PER_LINE = 100 };

/* A finding to show below the line that has its offset. */
typedef struct {
    const kept_finding *kept;
    const rule_group *group;
    grade level;
    size_t order;
} remark;

typedef struct {
    buffer *out;
    const remark *next, *end;  /* by their offsets */
    size_t room, room_in_file; /* for lines far from any finding */
    size_t room_near_findings;
    bool is_short; /* all of the diff fits the page */
} diff_page;

/* The tree keeps a file's lines in four lists. Their offsets give the order of the diff. */
typedef enum { ROW_HUNK, ROW_CONTEXT, ROW_REMOVED, ROW_ADDED, ROW_KINDS } row_kind;

static const char *const list_keys[ROW_KINDS] = {"hunks", "context", "removed", "added"};

typedef struct {
    const value *next[ROW_KINDS];
    size_t left[ROW_KINDS];
} row_cursor;

static row_cursor rows_of(const value *file)
{
    row_cursor rows = {0};
    for (row_kind kind = ROW_HUNK; kind < ROW_KINDS; kind++) {
        rows.left[kind] = list_length_at(file, list_keys[kind]);
        if (rows.left[kind])
            rows.next[kind] = value_item(value_get(file, span_of(list_keys[kind])), 0);
    }
    return rows;
}

/* Returns the next row in the order of the diff, or NULL after the last. */
static const value *take_row(row_cursor *rows, row_kind *kind)
{
    const value *first = NULL;
    for (row_kind each = ROW_HUNK; each < ROW_KINDS; each++)
        if (rows->left[each] && (!first || rows->next[each]->offset < first->offset)) {
            first = rows->next[each];
            *kind = each;
        }
    if (first) {
        rows->next[*kind]++;
        rows->left[*kind]--;
    }
    return first;
}

static int compare_remarks(const void *left, const void *right)
{
    const remark *a = left, *b = right;
    if (a->kept->offset != b->kept->offset)
        return a->kept->offset < b->kept->offset ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static void gather_remarks(buffer *remarks, const rule_tally *tally)
{
    for (grade level = GRADE_ERROR; level < GRADE_PASS; level++)
        for (const rule_group *group = tally->first; group; group = group->next)
            for (const kept_finding *kept = group->first[level]; kept; kept = kept->next) {
                remark each = {kept, group, level, remarks->length};
                if (kept->changed.file.length)
                    buffer_add(remarks, (span){(const char *)&each, sizeof each});
            }
    if (remarks->length)
        qsort(remarks->bytes, remarks->length / sizeof(remark), sizeof(remark), compare_remarks);
}

static bool has_remark_up_to(const diff_page *page, size_t offset)
{
    return page->next != page->end && page->next->kept->offset <= offset;
}

static void add_remarks_up_to(diff_page *page, size_t offset)
{
    for (; has_remark_up_to(page, offset); page->next++) {
        buffer_printf(page->out, "<p class=\"remark %s\">", grade_class(page->next->level));
        html_add_grade_badge(page->out, page->next->level);
        markup_wrap(page->out, " ", page->next->kept->message, "");
        markup_wrap(page->out, " <span class=\"where\">", page->next->group->id, "</span>");
        buffer_add_string(page->out, "</p>\n");
    }
}

static void add_row(buffer *out, const value *row, row_kind kind)
{
    static const char *const classes[] = {"hunk", "same", "removed", "added"};
    static const char *const markers[] = {"", "", "-", "+"};
    buffer_printf(out, "<div class=\"%s\"><i>", classes[kind]);
    if (kind == ROW_CONTEXT || kind == ROW_REMOVED)
        markup_add(out, spelling_at(row, kind == ROW_CONTEXT ? "old_line" : "line"));
    buffer_add_string(out, "</i><i>");
    if (kind == ROW_CONTEXT || kind == ROW_ADDED)
        markup_add(out, spelling_at(row, "line"));
    buffer_printf(out, "</i><b>%s</b><code>", markers[kind]);
    if (kind == ROW_HUNK)
        markup_wrap(out, "@@ line ", spelling_at(row, "line"), " @@ ");
    markup_add_code(out, spelling_at(row, kind == ROW_HUNK ? "heading" : "text"));
    buffer_add_string(out, "</code></div>\n");
}

static void add_gap(buffer *out, size_t *count)
{
    if (!*count)
        return;
    buffer_add_string(out, "<p class=\"gap\">Not on this page: ");
    markup_add_count(out, *count, "line");
    buffer_add_string(out, "</p>\n");
    *count = 0;
}

/* A long line takes the room of several. */
static size_t size_of_row(const value *row)
{
    size_t bytes = spelling_at(row, "text").length + spelling_at(row, "heading").length;
    return 1 + (bytes < LIMIT_SHOWN_LINE_CHARACTERS ? bytes : LIMIT_SHOWN_LINE_CHARACTERS) /
                   BYTES_PER_LINE;
}

/* Takes `size` from the room if it fits. Once something does not fit, nothing does, so that a file
 * has no scattered holes. */
static bool take_room(size_t *room, size_t size)
{
    bool fits = size <= *room;
    *room = fits ? *room - size : 0;
    return fits;
}

/* The offset of the last of the few rows that follow `row`. */
static size_t offset_ahead(row_cursor rows, const value *row)
{
    row_kind kind;
    for (size_t i = 0; i < LINES_AROUND_FINDING; i++) {
        const value *ahead = take_row(&rows, &kind);
        row = ahead ? ahead : row;
    }
    return row->offset;
}

static void add_rows(diff_page *page, const value *file)
{
    row_cursor rows = rows_of(file);
    size_t left_out = 0;
    size_t trailing = 0; /* how many more rows follow a finding closely */
    row_kind kind = ROW_HUNK;
    page->room_in_file = page->is_short ? page->room : LIMIT_SHOWN_DIFF_LINES / 10;
    for (const value *row; (row = take_row(&rows, &kind));) {
        bool is_near = trailing || has_remark_up_to(page, offset_ahead(rows, row));
        bool has_remark = has_remark_up_to(page, row->offset);
        size_t size = size_of_row(row);
        trailing = has_remark ? LINES_AROUND_FINDING : trailing - (trailing > 0);
        if (!(take_room(&page->room_in_file, size) && take_room(&page->room, size)) &&
            !(is_near && take_room(&page->room_near_findings, size)) && !has_remark) {
            left_out++;
            continue;
        }
        add_gap(page->out, &left_out);
        add_row(page->out, row, kind);
        add_remarks_up_to(page, row->offset);
    }
    add_gap(page->out, &left_out);
}

static void add_line_counts(buffer *out, size_t added, size_t removed)
{
    markup_add_count(out, added, "line");
    buffer_add_string(out, " added, ");
    markup_add_number(out, removed);
    buffer_add_string(out, " removed");
}

static void add_mode(buffer *out, const value *file)
{
    span mode = spelling_at(file, "mode");
    span old_mode = spelling_at(file, "old_mode");
    if (span_is(mode, "120000") || span_is(mode, "160000"))
        buffer_add_string(out, span_is(mode, "120000") ? ", a link" : ", a submodule");
    else if (span_is(mode, "100755") && !old_mode.length)
        buffer_add_string(out, ", executable");
    if (old_mode.length && !span_equals(mode, old_mode)) {
        markup_wrap(out, ", mode ", old_mode, "");
        markup_wrap(out, " to ", mode, "");
    }
}

static void add_heading(buffer *out, const value *file)
{
    span path = spelling_at(file, "path");
    span old_path = spelling_at(file, "old_path");
    size_t added = list_length_at(file, "added");
    size_t removed = list_length_at(file, "removed");
    buffer_add_string(out, "<code>");
    markup_add_code(out, path);
    markup_wrap(out, "</code> <span class=\"where\">", spelling_at(file, "status"), "");
    if (old_path.length && !span_equals(old_path, path)) {
        buffer_add_string(out, " from ");
        markup_add_code(out, old_path);
    }
    add_mode(out, file);
    if (value_is(value_get(file, SPAN("binary")), VALUE_TRUE))
        buffer_add_string(out, ", binary");
    if (added || removed) {
        buffer_add_string(out, " &middot; ");
        add_line_counts(out, added, removed);
    }
    buffer_add_string(out, "</span>");
}

/* In a long diff, only a file with findings starts open. */
static void add_file(diff_page *page, const value *file, bool has_remarks)
{
    buffer_add_string(page->out, "<div class=\"diff\">");
    fold_begin(page->out, page->is_short || has_remarks);
    add_heading(page->out, file);
    fold_begin_contents(page->out);
    add_remarks_up_to(page, file->offset);
    add_rows(page, file);
    fold_end(page->out);
    buffer_add_string(page->out, "</div>\n");
}

static void add_files(diff_page *page, const value *files)
{
    size_t left_out = 0;
    for (size_t i = 0; i < value_length(files); i++) {
        bool is_last = i + 1 == value_length(files);
        bool has_remarks = has_remark_up_to(
            page, is_last ? SIZE_MAX : (size_t)value_item(files, i + 1)->offset - 1);
        if (i < LIMIT_SHOWN_DIFF_FILES || has_remarks)
            add_file(page, value_item(files, i), has_remarks);
        else
            left_out++;
    }
    if (left_out) {
        buffer_add_string(page->out, "<p class=\"lead\">Not on this page: ");
        markup_add_count(page->out, left_out, "more file");
        buffer_add_string(page->out, ".</p>\n");
    }
}

/* Adds the heading with the diff's totals. Returns the room that all the rows would take. */
static size_t add_totals(buffer *out, const value *root, const value *files)
{
    size_t counts[ROW_KINDS] = {0};
    size_t size = 0;
    for (size_t i = 0; i < value_length(files); i++) {
        row_cursor rows = rows_of(value_item(files, i));
        row_kind kind = ROW_HUNK;
        for (const value *row; (row = take_row(&rows, &kind)); counts[kind]++)
            size += size_of_row(row);
    }
    buffer_add_string(out, "<h2>The change</h2><p class=\"lead\">");
    markup_add_count(out, value_length(files), "file");
    buffer_add_string(out, ": ");
    add_line_counts(out, counts[ROW_ADDED], counts[ROW_REMOVED]);
    markup_wrap(out, ", on the base <code>", span_of(text_show(spelling_at(root, "base")).text),
                "</code>");
    markup_wrap(out, ", for the branch <code>",
                span_of(text_show(spelling_at(root, "branch")).text), "</code>");
    buffer_add_string(out, ".</p>\n");
    return size;
}

void html_add_diff(buffer *out, const value *root, const rule_tally *tally)
{
    const value *files = value_get(root, SPAN("files"));
    if (!value_is(files, VALUE_LIST))
        return;
    buffer remarks = {0};
    gather_remarks(&remarks, tally);
    const remark *first = (const remark *)remarks.bytes;
    size_t count = remarks.length / sizeof(remark);
    diff_page page = {
        .out = out,
        .next = first,
        .end = first ? first + count : NULL,
        .room = LIMIT_SHOWN_DIFF_LINES,
        .room_near_findings = LIMIT_SHOWN_DIFF_LINES,
        .is_short = add_totals(out, root, files) <= LIMIT_SHOWN_DIFF_LINES,
    };
    add_files(&page, files);
    out->failed |= remarks.failed;
    buffer_free(&remarks);
}
