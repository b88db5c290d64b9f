#include "gate/formula/address.h"

#include "base/pieces.h"

bool address_is_name_byte(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || byte == '.' ||
           byte == '\\' || byte == '?' || (unsigned char)byte >= 0x80;
}

static void take_column(span *text, coordinate *taken)
{
    span rest = *text;
    size_t index = 0;
    taken->is_fixed = span_take(&rest, "$");
    taken->is_given = column_take(&rest, &index);
    taken->is_fixed &= taken->is_given;
    taken->index = taken->is_given ? (uint32_t)index : 0;
    if (taken->is_given)
        *text = rest;
}

static void take_row(span *text, coordinate *taken)
{
    span rest = *text;
    int64_t number = 0;
    taken->is_fixed = span_take(&rest, "$");
    taken->is_given = span_take_number(&rest, &number) && number >= 1 && number <= GRID_ROWS;
    taken->is_fixed &= taken->is_given;
    taken->index = taken->is_given ? (uint32_t)number - 1 : 0;
    if (taken->is_given)
        *text = rest;
}

/* Takes one end of an address. What follows it shows whether it is one: LOG10( is a function, Q1! a
 * sheet and T1[ a table, though each starts like a cell. */
static bool take_end(span *text, address *taken, size_t end)
{
    take_column(text, &taken->columns[end]);
    take_row(text, &taken->rows[end]);
    char next = span_first(*text);
    return (taken->columns[end].is_given || taken->rows[end].is_given) &&
           !address_is_name_byte(next) && next != '(' && next != '!' && next != '[';
}

/* A quick test of the first letters, which turns away most of a formula's text. */
static bool may_start_address(span text)
{
    enum { MOST_LETTERS = 3 };
    size_t letters = span_take_while(&text, ascii_is_letter).length;
    char next = span_first(text);
    return letters <= MOST_LETTERS &&
           (ascii_is_digit(next) || next == '$' || (letters && next == ':'));
}

bool address_take(span *text, address *taken)
{
    span rest = *text;
    if (!may_start_address(rest) || !take_end(&rest, taken, 0))
        return false;
    span after_first = rest;
    taken->has_two_ends = span_take(&rest, ":") && take_end(&rest, taken, 1) &&
                          taken->rows[0].is_given == taken->rows[1].is_given &&
                          taken->columns[0].is_given == taken->columns[1].is_given;
    if (!taken->has_two_ends) {
        if (!taken->rows[0].is_given || !taken->columns[0].is_given)
            return false;
        taken->rows[1] = taken->rows[0];
        taken->columns[1] = taken->columns[0];
    }
    *text = taken->has_two_ends ? rest : after_first;
    return true;
}

/* The index after a shift, wrapped around at `count`, which is a power of two. */
static uint32_t shifted(coordinate written, int32_t by, uint32_t count)
{
    return written.is_fixed ? written.index : (written.index + (uint32_t)by) & (count - 1);
}

static void order_ends(const coordinate ends[2], int32_t by, uint32_t count, uint32_t *low,
                       uint32_t *high)
{
    uint32_t first = ends[0].is_given ? shifted(ends[0], by, count) : 0;
    uint32_t second = ends[1].is_given ? shifted(ends[1], by, count) : count - 1;
    *low = first < second ? first : second;
    *high = first < second ? second : first;
}

area address_area(const address *written, shift by)
{
    area result = {0};
    order_ends(written->rows, by.rows, GRID_ROWS, &result.top, &result.bottom);
    order_ends(written->columns, by.columns, GRID_COLUMNS, &result.left, &result.right);
    return result;
}

static void add_address(buffer *out, const address *written, shift by)
{
    for (size_t end = 0; end <= written->has_two_ends; end++) {
        const coordinate *column = &written->columns[end];
        const coordinate *row = &written->rows[end];
        if (end)
            buffer_add_byte(out, ':');
        if (column->is_fixed)
            buffer_add_byte(out, '$');
        if (column->is_given)
            column_add_name(out, shifted(*column, by.columns, GRID_COLUMNS));
        if (row->is_fixed)
            buffer_add_byte(out, '$');
        if (row->is_given)
            buffer_add_count(out, shifted(*row, by.rows, GRID_ROWS) + 1);
    }
}

/* Takes quoted text, a part in brackets, a name or a number, or else one byte. */
static void take_other(span *text)
{
    char first = span_first(*text);
    if (span_take_while(text, address_is_name_byte).length)
        return;
    *text = span_after(*text, 1);
    if (first == '"' || first == '\'' || first == '[')
        span_take_until(text, (char)(first == '[' ? ']' : first));
}

void address_add_shifted(buffer *out, span text, shift by)
{
    const char *copied = text.bytes;
    while (text.length) {
        const char *start = text.bytes;
        address written;
        if (address_take(&text, &written)) {
            buffer_add(out, span_between(copied, start));
            add_address(out, &written, by);
            copied = text.bytes;
        } else {
            take_other(&text);
        }
    }
    buffer_add(out, span_between(copied, text.bytes));
}

shift formula_shift_to(const grid *book, const formula *own, const grid_cell *to)
{
    const grid_cell *from = &book->cells[book->formulas[own->origin].cell];
    return own->rows ? (shift){0}
                     : (shift){(int32_t)to->row - (int32_t)from->row, to->column - from->column};
}

void formula_add_copy(buffer *out, const grid *book, const formula *own, const grid_cell *to)
{
    shift by = formula_shift_to(book, own, to);
    if (by.rows || by.columns)
        address_add_shifted(out, own->text, by);
    else
        buffer_add(out, own->text);
}
