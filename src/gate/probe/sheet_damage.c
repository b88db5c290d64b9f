#include "gate/probe/sheet_damage.h"

#include "base/pieces.h"

/* The label, such as "Site: ", of a cell that holds both a label and its value. It is empty for any
 * other cell. */
static span label_within(const table_layout *layout, cell_place place, const value *node)
{
    span text = cell_text(place.in);
    span rest = text;
    span_take_until(&rest, ':');
    bool is_in_table = place.row >= layout->body && place.row < layout->end;
    bool has_label = !is_in_table && place.in->kind == CELL_TEXT && rest.length &&
                     !span_equals(text, value_span(node));
    return (span){text.bytes, has_label ? text.length - rest.length : 0};
}

/* The kind of the damaged cell. A number or a date is stored as a workbook stores it, so the file's
 * decimal mark and its order of day and month do not matter. */
static cell_kind kind_for(const damage *done)
{
    if (done->kind == DAMAGE_DAY || done->kind == DAMAGE_YEAR)
        return CELL_DATE;
    if (done->kind == DAMAGE_FLIPPED)
        return CELL_FLAG;
    return done->replacement.kind == VALUE_NUMBER ? CELL_NUMBER : CELL_TEXT;
}

static bool replace_contents(cell *changed, span label, const damage *done, arena *pool)
{
    span text = value_span(&done->replacement);
    if (done->kind == DAMAGE_FLIPPED)
        text = done->replacement.kind == VALUE_TRUE ? SPAN("TRUE") : SPAN("FALSE");
    char *bytes = arena_alloc(pool, label.length + text.length);
    if (!bytes)
        return false;
    memcpy(bytes, label.bytes, label.length);
    memcpy(bytes + label.length, text.bytes, text.length);
    changed->is_percent = done->replacement.kind == VALUE_NUMBER && cell_shows_percent(changed);
    changed->bytes = bytes;
    changed->length = (uint32_t)(label.length + text.length);
    changed->kind = (uint8_t)(label.length ? CELL_TEXT : kind_for(done));
    return true;
}

static bool damage_cell(sheet_row *row, const table_layout *layout, const probe_place *place,
                        const damage *done, arena *pool)
{
    size_t index = (size_t)(place->cell.in - row->cells);
    cell *cells = arena_alloc(pool, row->count * sizeof *cells);
    if (!cells)
        return false;
    row->cells = memcpy(cells, row->cells, row->count * sizeof *cells);
    if (done->kind != DAMAGE_REMOVED)
        return replace_contents(&cells[index], label_within(layout, place->cell, place->node), done,
                                pool);
    row->count--;
    memmove(&cells[index], &cells[index + 1], (row->count - index) * sizeof *cells);
    return true;
}

/* Adds the sheet's rows to `rows`, with `times` of `damaged` in place of `target`. */
static void copy_rows(sheet *copy, sheet_row *rows, const sheet_row *target,
                      const sheet_row *damaged, size_t times)
{
    size_t count = 0;
    for (const sheet_row *row = copy->rows; row < copy->rows + copy->count; row++)
        for (size_t i = 0; i < (row == target ? times : 1); i++) {
            rows[count] = row == target ? *damaged : *row;
            rows[count++].sheet = copy;
        }
    copy->rows = rows;
    copy->count = count;
}

const workbook *workbook_damaged(const table_layout *layout, const probe_place *place,
                                 const damage *done, arena *pool)
{
    sheet_row damaged = *place->cell.row;
    bool is_to_row = done->kind == DAMAGE_DROPPED || done->kind == DAMAGE_DOUBLED;
    workbook *book = arena_alloc(pool, sizeof *book);
    sheet_row *rows = arena_alloc(pool, (layout->book->row_count + 1) * sizeof *rows);
    if (!book || !rows || (!is_to_row && !damage_cell(&damaged, layout, place, done, pool)))
        return NULL;
    size_t times = done->kind == DAMAGE_DOUBLED ? 2 : done->kind != DAMAGE_DROPPED && damaged.count;
    *book = *layout->book;
    book->rows = rows;
    book->row_count = 0;
    for (sheet **link = &book->first_sheet; *link; link = &(*link)->next) {
        sheet *copy = arena_alloc(pool, sizeof *copy);
        if (!copy)
            return NULL;
        *copy = **link;
        *link = copy;
        copy_rows(copy, rows + book->row_count, place->cell.row, &damaged, times);
        book->row_count += copy->count;
    }
    return book;
}
