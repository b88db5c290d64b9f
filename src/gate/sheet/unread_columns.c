#include "gate/sheet/unread_columns.h"

#include "model/placeholder.h"

/* Keeps a cell of this row for each unread column that has no sample yet. `samples` has a place for
 * each column up to `width`. */
static void sample_row(const sheet_row *row, const bool *is_read, value *samples, size_t width)
{
    for (const cell *each = row->cells; each < row->cells + row->count && each->column < width;
         each++)
        if (!is_read[each->column] && samples[each->column].kind == VALUE_NULL &&
            !span_is(cell_text(each), "0") && !text_is_placeholder(cell_text(each)))
            samples[each->column] = cell_as_value((cell_place){row, each});
}

bool unread_columns_list(const table_layout *layout, const uint8_t *roles, arena *pool,
                         reading *result)
{
    const sheet_row *header = layout->header;
    if (!header)
        return true;
    size_t width = header->cells[header->count - 1].column + 1U;
    const bool *is_read = layout_columns_read(layout, pool);
    value *samples = arena_zeroed(pool, width, sizeof *samples);
    if (!is_read || !samples)
        return false;
    size_t wanted = 0;
    for (size_t i = 0; i < header->count; i++)
        wanted += !is_read[header->cells[i].column];
    for (const sheet_row *row = layout->body; wanted && row < layout->end; row++)
        if (roles[row - layout->body] == ROW_LINE)
            sample_row(row, is_read, samples, width);
    for (size_t i = header->count; i-- > 0;) {
        const cell *title = &header->cells[i];
        if (samples[title->column].kind == VALUE_NULL)
            continue;
        unread_column *column = arena_alloc(pool, sizeof *column);
        if (!column)
            return false;
        *column =
            (unread_column){result->unread_columns, cell_as_value((cell_place){header, title}),
                            samples[title->column]};
        result->unread_columns = column;
    }
    return true;
}
