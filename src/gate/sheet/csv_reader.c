#include "gate/sheet/csv_reader.h"

#include "base/limits.h"
#include "base/pieces.h"

typedef struct {
    span line;     /* what is left of the line that is being read, without its end */
    span line_end; /* its LF, CRLF or CR, or nothing if the file ends there */
    span rest;     /* the lines after it */
    char separator;
    uint32_t line_number, row_number;
    uint32_t row_line; /* the line on which the row starts */
    uint32_t fields;   /* how many of the row's fields have been read */
    buffer unquoted;   /* the text of the last quoted field */
    bool is_trial;     /* only the start is read, to see whether the separator fits */
    workbook_builder out;
    fault *error;
} csv_reader;

static bool next_line(csv_reader *in)
{
    in->line = span_take_line(&in->rest);
    in->line_end = span_between(in->line.bytes + in->line.length, in->rest.bytes);
    in->line_number++;
    return !memchr(in->line.bytes, '\0', in->line.length) ||
           fault_at(in->error, (position){in->line_number, 1},
                    "this is not text; if the file is UTF-16, give --encoding utf-16");
}

/* Refuses a row with too many fields. A trial lets it by, or another separator would win and make
 * the whole row one cell. */
static bool check_width(const csv_reader *in)
{
    return in->fields <= LIMIT_TABLE_COLUMNS || in->is_trial ||
           fault_at(in->error, (position){in->row_line, 1},
                    "this row has more than the limit of %d columns", LIMIT_TABLE_COLUMNS);
}

/* Takes what is left of the line up to `mark`, and the mark. Returns whether there was one. */
static bool take_through(csv_reader *in, char mark, span *text)
{
    size_t length = in->line.length;
    *text = span_take_until(&in->line, mark);
    return text->length < length;
}

static void skip_padding(csv_reader *in)
{
    while (ascii_is_space(span_first(in->line)) && span_first(in->line) != in->separator)
        in->line = span_after(in->line, 1);
}

/* Reads from after an opening quote through the closing one, over as many lines as it takes. */
static bool read_quoted(csv_reader *in)
{
    buffer_clear(&in->unquoted);
    for (;;) {
        span text;
        bool has_quote = take_through(in, '"', &text);
        buffer_add(&in->unquoted, text);
        if (has_quote && !span_take(&in->line, "\""))
            return true;
        buffer_add(&in->unquoted, has_quote ? SPAN("\"") : in->line_end);
        if (has_quote)
            continue;
        if (!check_width(in))
            return false;
        if (!in->rest.length)
            return fault_at(in->error, (position){in->row_line, in->fields + 1},
                            "the input is truncated: a quote opens in this row and never closes");
        if (!next_line(in))
            return false;
    }
}

/* A quote in the middle of a plain field is text, since people type 12" pipe and that can mean only
 * one thing. Text after a closing quote is refused, since going on would swallow later rows. */
static bool read_field(csv_reader *in, span *text, bool *has_next)
{
    skip_padding(in);
    if (!span_take(&in->line, "\"")) {
        *has_next = take_through(in, in->separator, text);
        return true;
    }
    if (!read_quoted(in))
        return false;
    *text = buffer_span(&in->unquoted);
    skip_padding(in);
    span stray;
    *has_next = take_through(in, in->separator, &stray);
    return !stray.length ||
           fault_at(in->error, (position){in->line_number, in->fields + 1},
                    "a quoted cell, in the row that starts on line %u, goes on after its "
                    "closing quote; write a quote within quotes as \"\"",
                    in->row_line);
}

static bool read_row(csv_reader *in)
{
    in->row_line = in->line_number;
    in->fields = 0;
    for (bool has_next = true; has_next; in->fields++) {
        span text;
        if (!read_field(in, &text, &has_next))
            return false;
        if (in->fields < LIMIT_TABLE_COLUMNS && text.length)
            workbook_add_cell(&in->out, in->fields, CELL_TEXT, text, true);
    }
    in->out.result.ends_within_line = !in->line_end.length && in->out.cells.length;
    workbook_end_row(&in->out, in->row_number, in->row_line, in->fields);
    return check_width(in);
}

/* A blank line gives no row, but has a row's number, as it does in a spreadsheet program. */
static bool read_rows(csv_reader *in, size_t most_rows)
{
    while (in->rest.length && in->out.result.row_count < most_rows && !in->out.failed) {
        in->row_number++;
        if (!next_line(in) || (span_trimmed(in->line).length && !read_row(in)))
            return false;
    }
    return true;
}

char csv_stated_separator(span text)
{
    text = span_after(text, text_bom_length(text));
    span line = span_take_line(&text);
    bool is_quoted = span_take(&line, "\"");
    if (!(span_take(&line, "sep=") || span_take(&line, "SEP=")) || line.length != 1U + is_quoted)
        return '\0';
    return (char)((unsigned char)line.bytes[0] < 0x80 && !strchr("\" ", line.bytes[0])
                      ? line.bytes[0]
                      : '\0');
}

static const workbook *read_some(span text, char separator, size_t most_rows, arena *pool,
                                 fault *error)
{
    csv_reader in = {
        .rest = span_after(text, text_bom_length(text)),
        .separator = separator,
        .is_trial = most_rows != SIZE_MAX,
        .out = {.pool = pool, .result.format = "csv"},
        .error = error,
    };
    workbook_add_sheet(&in.out, SPAN(""), false);
    if (csv_stated_separator(text)) {
        span_take_line(&in.rest);
        in.line_number++;
    }
    bool ok = read_rows(&in, most_rows) || in.is_trial;
    in.out.failed |= in.unquoted.failed;
    buffer_free(&in.unquoted);
    const workbook *book = workbook_finish(&in.out, error);
    return ok ? book : NULL;
}

const workbook *csv_read(span text, char separator, arena *pool, fault *error)
{
    return read_some(text, separator, SIZE_MAX, pool, error);
}

const workbook *csv_read_start(span text, char separator, size_t rows, arena *pool, fault *error)
{
    return read_some(text, separator, rows, pool, error);
}
