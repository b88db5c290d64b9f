#include "formats/markdown_table.h"

#include "base/pieces.h"

markdown_row markdown_row_start(span line)
{
    line = span_trimmed(line);
    span_take(&line, "|");
    return (markdown_row){line, line.length > 0};
}

span markdown_row_next(markdown_row *row)
{
    size_t length = 0;
    while (length < row->rest.length && row->rest.bytes[length] != '|')
        length += 1U + (row->rest.bytes[length] == '\\' && length + 1 < row->rest.length);
    span cell = {row->rest.bytes, length};
    row->rest = span_after(row->rest, length);
    span_take(&row->rest, "|");
    row->has_more = row->rest.length > 0;
    return span_trimmed(cell);
}

size_t markdown_row_width(span line)
{
    size_t width = 0;
    for (markdown_row row = markdown_row_start(line); row.has_more; width++)
        markdown_row_next(&row);
    return width;
}

static bool is_dash(char c)
{
    return c == '-';
}

bool markdown_is_rule(span line)
{
    markdown_row row = markdown_row_start(line);
    bool is_rule = row.has_more && span_holds(line, SPAN("|"));
    while (is_rule && row.has_more) {
        span cell = markdown_row_next(&row);
        span_take(&cell, ":");
        is_rule = span_take_while(&cell, is_dash).length && (!cell.length || span_is(cell, ":"));
    }
    return is_rule;
}

/* A cell without a pair of marks around the whole of it. In `**a** and **b**` the marks at the ends
 * are no pair, so they stay. */
static span without_emphasis(span cell)
{
    span inner = cell;
    while (inner.length > 2 && inner.bytes[0] && strchr("*_`", inner.bytes[0]) &&
           inner.bytes[inner.length - 1] == inner.bytes[0])
        inner = (span){inner.bytes + 1, inner.length - 2};
    bool is_pair = inner.length == cell.length || cell.bytes[0] == '_' ||
                   !memchr(inner.bytes, cell.bytes[0], inner.length);
    return is_pair ? inner : cell;
}

void markdown_add_plain(buffer *out, span cell)
{
    for (cell = without_emphasis(cell); cell.length;) {
        if (span_take(&cell, "<br>") || span_take(&cell, "<br/>") || span_take(&cell, "<br />")) {
            buffer_add_byte(out, '\n');
            continue;
        }
        bool is_escape = cell.length > 1 && cell.bytes[0] == '\\' && cell.bytes[1] &&
                         strchr("\\|*_`$#<>[]()~.+-!", cell.bytes[1]);
        buffer_add_byte(out, cell.bytes[is_escape]);
        cell = span_after(cell, 1U + is_escape);
    }
}
