#include "gate/sheet/range.h"

#include "base/pieces.h"

bool range_take_cell(span *text, cell_range *range)
{
    size_t column;
    int64_t row;
    span_take(text, "$");
    if (!column_take(text, &column))
        return false;
    span_take(text, "$");
    bool ok = span_take_number(text, &row);
    *range = (cell_range){(size_t)row, (size_t)row, column, column};
    return ok;
}

bool range_take(span *text, cell_range *range)
{
    cell_range other;
    if (!range_take_cell(text, range))
        return false;
    if (!span_take(text, ":"))
        return true;
    if (!range_take_cell(text, &other))
        return false;
    *(other.top < range->top ? &range->top : &range->bottom) = other.top;
    *(other.left < range->left ? &range->left : &range->right) = other.left;
    return true;
}

static size_t count_rows_above(const range_walker *walker, size_t number)
{
    size_t low = 0;
    for (size_t high = walker->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (walker->rows[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool range_walk(range_walker *walker, cell_range range,
                void (*visit)(void *context, cell_place place), void *context)
{
    size_t end = count_rows_above(walker, range.bottom + 1);
    for (size_t i = count_rows_above(walker, range.top); i < end; i++) {
        const sheet_row *row = &walker->rows[i];
        size_t first = row_count_before(row, range.left);
        size_t count = row_count_before(row, range.right + 1) - first;
        if (walker->steps_left <= count)
            return false;
        walker->steps_left -= count + 1;
        for (size_t each = first; each < first + count; each++)
            visit(context, (cell_place){row, &row->cells[each]});
    }
    return true;
}
