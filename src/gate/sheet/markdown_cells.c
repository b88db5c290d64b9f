#include "gate/sheet/markdown_cells.h"

#include "base/pieces.h"
#include "formats/markdown_table.h"

typedef struct {
    workbook_builder out;
    buffer plain;
    size_t width; /* of the header */
    uint32_t line, row_number;
    fault *error;
} table_lines;

/* Adds one row. Markdown hides any cells beyond the header's, and nothing would judge them, so they
 * are refused. */
static bool read_row(table_lines *in, span line)
{
    markdown_row row = markdown_row_start(line);
    for (size_t column = 0; row.has_more; column++) {
        span written = markdown_row_next(&row);
        if (column >= in->width && written.length)
            return fault_at(in->error, (position){in->line, 1},
                            "this row has more cells than the header's %zu; write a | inside a "
                            "cell as \\|",
                            in->width);
        buffer_clear(&in->plain);
        markdown_add_plain(&in->plain, written);
        workbook_add_cell(&in->out, column, CELL_TEXT, buffer_span(&in->plain), true);
    }
    workbook_end_row(&in->out, ++in->row_number, in->line, (uint32_t)in->width);
    return true;
}

static bool ends_with_bar(span line)
{
    line = span_trimmed(line);
    return line.length && line.bytes[line.length - 1] == '|';
}

/* Refuses a table whose last row ends the reply and seems cut off. Other rows may be short, as the
 * heading of a section is. */
static bool check_is_whole(const table_lines *in, span header, span last)
{
    bool is_whole =
        markdown_row_width(last) >= in->width && (ends_with_bar(last) || !ends_with_bar(header));
    return is_whole || fault_at(in->error, (position){in->line, 1},
                                "the reply is truncated: it ends within this row of its table, as "
                                "when a model reaches its token limit");
}

static bool read_rows(table_lines *in, reply_table table)
{
    span rest = table.lines;
    span header = span_take_line(&rest);
    span last = span_take_line(&rest);
    in->width = markdown_row_width(header);
    if (in->width > LIMIT_TABLE_COLUMNS)
        return fault_at(in->error, (position){in->line, 1},
                        "this row has more than the limit of %d columns", LIMIT_TABLE_COLUMNS);
    bool ok = read_row(in, header);
    for (in->line++; ok && rest.length;) {
        in->line++;
        last = span_take_line(&rest);
        ok = markdown_is_rule(last) || read_row(in, last);
    }
    return ok && (!table.ends_reply || check_is_whole(in, header, last));
}

const workbook *markdown_cells_read(reply_table table, arena *pool, fault *error)
{
    table_lines in = {
        {.pool = pool, .result.format = TABLE_REPLY_FORMAT}, .line = table.line, .error = error};
    workbook_add_sheet(&in.out, SPAN(""), false);
    bool ok = read_rows(&in, table);
    in.out.failed |= in.plain.failed;
    buffer_free(&in.plain);
    const workbook *book = workbook_finish(&in.out, error);
    return ok ? book : NULL;
}
