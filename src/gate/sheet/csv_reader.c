#include "gate/sheet/csv_reader.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/pieces.h"

#include <csv.h>

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI };

/* libcsv knows no positions, so it is given one line at a time. */
typedef struct {
    struct csv_parser parser;
    workbook_builder out;
    uint32_t line;
    uint32_t row_number, row_line, fields;
    bool is_in_row, is_trial;
    fault *error;
} csv_reader;

static void on_field(void *bytes, size_t length, void *reader)
{
    csv_reader *in = reader;
    if (in->fields++ < LIMIT_TABLE_COLUMNS && length)
        workbook_add_cell(&in->out, in->fields - 1, CELL_TEXT, (span){bytes, length}, true);
}

static void on_row_end(int terminator, void *reader)
{
    csv_reader *in = reader;
    in->out.result.ends_within_line = terminator < 0 && in->out.cells.length;
    workbook_end_row(&in->out, in->row_number, in->row_line, in->fields);
    in->is_in_row = false;
}

static size_t feed(csv_reader *in, span bytes)
{
    return csv_parse(&in->parser, bytes.bytes, bytes.length, on_field, on_row_end, in);
}

/* People type 12" pipe without quotes around it, and that can mean only one thing. A stray mark
 * within quotes is another matter: going on would swallow the rows after it. */
static bool feed_line(csv_reader *in, span line)
{
    /* libcsv grows a cell by a fixed step, which on a long line would copy it again and again. */
    csv_set_blk_size(&in->parser, csv_get_buffer_size(&in->parser) + line.length + 256);
    for (span rest = span_after(line, feed(in, line)); rest.length;
         rest = span_after(rest, feed(in, rest))) {
        if (csv_error(&in->parser) != CSV_EPARSE)
            return fault_out_of_memory(in->error);
        if (in->parser.quoted)
            return fault_at(in->error, (position){in->line, in->fields + 1},
                            "a quoted cell, in the row that starts on line %u, goes on after its "
                            "closing quote; write a quote within quotes as \"\"",
                            in->row_line);
        csv_set_opts(&in->parser, 0);
        rest = span_after(rest, feed(in, (span){rest.bytes, 1}));
        csv_set_opts(&in->parser, STRICT);
    }
    return true;
}

/* If a trial refused a row that is too wide, another separator would win and make it one cell. */
static bool check_width(const csv_reader *in)
{
    return in->fields <= LIMIT_TABLE_COLUMNS || in->is_trial ||
           fault_at(in->error, (position){in->row_line, 1},
                    "this row has more than the limit of %d columns", LIMIT_TABLE_COLUMNS);
}

static bool read_line(csv_reader *in, span *rest)
{
    span line = span_take_line(rest);
    in->line++;
    if (memchr(line.bytes, '\0', line.length))
        return fault_at(in->error, (position){in->line, 1},
                        "this is not text; if the file is UTF-16, give --encoding utf-16");
    if (!in->is_in_row) {
        in->row_number++;
        in->row_line = in->line;
        in->fields = 0;
        in->is_in_row = span_trimmed(line).length > 0;
    }
    return !in->is_in_row ||
           (feed_line(in, span_between(line.bytes, rest->bytes)) && check_width(in));
}

static bool read_rows(csv_reader *in, span text, size_t most_rows)
{
    while (text.length && in->out.result.row_count < most_rows && !in->out.failed)
        if (!read_line(in, &text))
            return false;
    if (csv_fini(&in->parser, on_field, on_row_end, in) != 0)
        return fault_at(in->error, (position){in->row_line, in->fields + 1},
                        "the input is truncated: a quote opens in this row and never closes");
    return check_width(in);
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
    csv_reader in = {.out = {.pool = pool, .result.format = "csv"},
                     .is_trial = most_rows != SIZE_MAX,
                     .error = error};
    csv_init(&in.parser, STRICT);
    csv_set_delim(&in.parser, (unsigned char)separator);
    csv_set_realloc_func(&in.parser, memory_resize);
    csv_set_free_func(&in.parser, memory_free);
    workbook_add_sheet(&in.out, SPAN(""), false);
    in.line = csv_stated_separator(text) != '\0';
    text = span_after(text, text_bom_length(text));
    if (in.line)
        span_take_line(&text);
    bool ok =
        read_rows(&in, text, most_rows) || (in.is_trial && error->kind != FAULT_OUT_OF_MEMORY);
    csv_free(&in.parser);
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
