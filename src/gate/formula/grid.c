#include "gate/formula/grid.h"

void grid_add_name_key(buffer *out, uint32_t scope, span name)
{
    buffer_add(out, (span){(const char *)&scope, sizeof scope});
    operand_add_key(out, operand_of_text(name));
}

static bool is_before(const grid_cell *in, uint32_t row, uint32_t column)
{
    return in->row < row || (in->row == row && in->column < column);
}

uint32_t grid_seek(const grid *book, uint32_t sheet, uint32_t row, uint32_t column, uint32_t near)
{
    uint32_t low = book->sheets[sheet].first_cell;
    uint32_t high = book->sheets[sheet].end_cell;
    /* Strides double outward from `near` until one of them crosses the place. */
    for (uint32_t stride = 1; near >= low && near < high; stride *= 2) {
        if (is_before(&book->cells[near], row, column)) {
            low = near + 1;
            near += stride;
        } else {
            high = near;
            near = near >= stride ? near - stride : high;
        }
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (is_before(&book->cells[middle], row, column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

grid_cell *grid_find(const grid *book, uint32_t sheet, uint32_t row, uint32_t column,
                     uint32_t *near)
{
    *near = grid_seek(book, sheet, row, column, *near);
    grid_cell *found = *near < book->sheets[sheet].end_cell ? &book->cells[*near] : NULL;
    return found && found->row == row && found->column == column ? found : NULL;
}

grid_walk grid_walk_start(const grid *book, area over, uint32_t near, uint64_t *steps)
{
    return (grid_walk){book, over, grid_seek(book, over.sheet, over.top, over.left, near), steps};
}

grid_cell *grid_walk_next(grid_walk *walk)
{
    const area *over = &walk->over;
    while (walk->next < walk->book->sheets[over->sheet].end_cell) {
        grid_cell *at = &walk->book->cells[walk->next++];
        if (at->row > over->bottom)
            break;
        ++*walk->steps;
        if (at->column >= over->left && at->column <= over->right)
            return at;
        walk->next = grid_seek(walk->book, over->sheet, at->row + (at->column > over->right),
                               over->left, walk->next);
    }
    return NULL;
}

uint32_t grid_used_rows(const grid *book, uint32_t sheet)
{
    const grid_sheet *own = &book->sheets[sheet];
    return own->end_cell > own->first_cell ? book->cells[own->end_cell - 1].row + 1 : 0;
}

uint32_t grid_sheet_of(const grid *book, uint32_t cell)
{
    uint32_t low = 0;
    for (uint32_t high = book->sheet_count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (book->sheets[middle].end_cell <= cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

shown grid_cell_ref(const grid_cell *in)
{
    return cell_name_on(SPAN(""), in->row + 1, in->column);
}

shown grid_cell_name(const grid *book, uint32_t cell)
{
    return cell_name_on(book->sheets[grid_sheet_of(book, cell)].name, book->cells[cell].row + 1,
                        book->cells[cell].column);
}
