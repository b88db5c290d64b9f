#include "gate/sheet/workbook.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "gate/formula/grid.h"

size_t row_count_before(const sheet_row *row, size_t column)
{
    size_t low = 0;
    for (size_t high = column < row->count ? column : row->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (row->cells[middle].column < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

cell_place row_cell(const sheet_row *row, size_t column)
{
    size_t index = column < row->count ? column : row->count - 1;
    if (row->cells[index].column != column)
        index = row_count_before(row, column);
    bool found = index < row->count && row->cells[index].column == column;
    return (cell_place){row, found ? &row->cells[index] : NULL};
}

shown cell_name(const sheet_row *row, size_t column)
{
    return cell_name_on(row->sheet->name, row->number, column);
}

static position position_of(cell_place place)
{
    return (position){place.row->line, place.in->column + 1U};
}

bool cell_vrefuse(cell_place place, fault *error, const char *format, va_list arguments)
{
    fault_vat(error, position_of(place), format, arguments);
    return fault_add_context(error, "cell %s", cell_name(place.row, place.in->column).text);
}

bool cell_refuse(cell_place place, fault *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cell_vrefuse(place, error, format, arguments);
    va_end(arguments);
    return false;
}

static position find_exact_cell(const grid *exact, uint32_t index, buffer *name)
{
    index = index < exact->cell_count ? index : exact->cell_count - 1;
    buffer_add_string(name, grid_cell_name(exact, index).text);
    return (position){exact->cells[index].row + 1, exact->cells[index].column + 1U};
}

const sheet_row *workbook_row_at(const workbook *book, size_t offset)
{
    size_t low = 0;
    for (size_t high = book->row_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(book->rows[middle].offset <= offset ? &low : &high) = middle;
    }
    return &book->rows[low];
}

/* The workbook's `places`: from the offset of a value to the position and the name of its cell. */
static position find_cell(const place_map *map, size_t offset, buffer *name)
{
    const workbook *book = (const workbook *)map;
    if (book->exact && offset >= book->cell_count)
        return find_exact_cell(book->exact, (uint32_t)(offset - book->cell_count), name);
    const sheet_row *row = workbook_row_at(book, offset);
    size_t index = offset - row->offset;
    cell_place place = {row, &row->cells[index < row->count ? index : 0]};
    buffer_add_string(name, cell_name(row, place.in->column).text);
    return position_of(place);
}

void workbook_add_sheet(workbook_builder *out, span name, bool is_hidden)
{
    sheet *added = arena_alloc(out->pool, sizeof *added);
    out->failed |= !added;
    if (out->failed)
        return;
    *added = (sheet){.name = name,
                     .index = out->last_sheet ? out->last_sheet->index + 1 : 0,
                     .is_hidden = is_hidden};
    *(out->last_sheet ? &out->last_sheet->next : &out->result.first_sheet) = added;
    out->last_sheet = added;
}

cell *workbook_add_cell(workbook_builder *out, size_t column, cell_kind kind, span text, bool copy)
{
    text = text_trimmed(text);
    if (text.length == 0)
        return NULL;
    cell added = {copy ? arena_string(out->pool, text) : text.bytes, (uint32_t)text.length,
                  (uint16_t)column, .kind = (uint8_t)kind};
    out->failed |= !added.bytes;
    out->result.text_bytes += text.length + 1;
    buffer_add(&out->cells, (span){(const char *)&added, sizeof added});
    return out->failed || out->cells.failed ? NULL
                                            : (cell *)(out->cells.bytes + out->cells.length) - 1;
}

void workbook_end_row(workbook_builder *out, uint32_t number, uint32_t line, uint32_t width)
{
    uint32_t count = (uint32_t)(out->cells.length / sizeof(cell));
    cell *cells = count && !out->failed ? arena_alloc(out->pool, out->cells.length) : NULL;
    out->failed |= count && !cells;
    if (cells) {
        memcpy(cells, out->cells.bytes, out->cells.length);
        sheet_row added = {cells,
                           out->last_sheet,
                           count,
                           width,
                           number,
                           line,
                           out->result.cell_count,
                           out->is_row_hidden};
        buffer_add(&out->rows, (span){(const char *)&added, sizeof added});
        out->last_sheet->count++;
        out->result.row_count++;
        out->result.cell_count += count;
    }
    buffer_clear(&out->cells);
}

workbook *workbook_finish(workbook_builder *out, fault *error)
{
    bool failed = out->failed || out->cells.failed || out->rows.failed;
    const sheet_row *rows =
        failed ? NULL : (const sheet_row *)arena_string(out->pool, buffer_span(&out->rows));
    workbook *book = rows ? arena_alloc(out->pool, sizeof *book) : NULL;
    buffer_free(&out->cells);
    buffer_free(&out->rows);
    if (!book) {
        fault_out_of_memory(error);
        return NULL;
    }
    *book = out->result;
    book->places.find = find_cell;
    book->rows = rows;
    for (sheet *each = book->first_sheet; each; rows += each->count, each = each->next)
        each->rows = rows;
    return book;
}

static void drop_blank_cells(sheet_row *row)
{
    cell *cells = (cell *)row->cells;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < row->count; i++)
        if (cells[i].length)
            cells[kept++] = cells[i];
    row->count = kept;
}

void workbook_drop_blanks(workbook *book)
{
    sheet_row *kept = (sheet_row *)book->rows;
    book->cell_count = 0;
    for (sheet *each = book->first_sheet; each; each = each->next) {
        const sheet_row *first = kept;
        for (size_t i = 0; i < each->count; i++) {
            sheet_row row = each->rows[i];
            drop_blank_cells(&row);
            row.offset = book->cell_count;
            book->cell_count += row.count;
            if (row.count)
                *kept++ = row;
        }
        each->rows = first;
        each->count = (size_t)(kept - first);
    }
    book->row_count = (size_t)(kept - book->rows);
}
