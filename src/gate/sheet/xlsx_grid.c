/* Gathers what a workbook's formulas need while its sheets are read: each cell's exact value, the
 * formulas themselves, and the cells that arrays fill. */
#include "gate/sheet/xlsx_reading.h"

#include "base/pieces.h"
#include "gate/formula/address.h"
#include "gate/formula/digits.h"
#include "gate/sheet/range.h"

/* What a cell that the file leaves out of an array counts toward the limit on the unpacked size. */
enum { BYTES_PER_FILLED_CELL = 64 };

static uint32_t count_of(const buffer *list, size_t size)
{
    return (uint32_t)(list->length / size);
}

static formula *formula_at(const xlsx_reader *in, uint32_t index)
{
    return (formula *)in->exact.formulas.bytes + index;
}

static void add_grid_cell(xlsx_reader *in, size_t column, operand held, number_format format,
                          uint32_t formula_number)
{
    grid_cell added = {.row = in->row_number - 1,
                       .formula = formula_number,
                       .column = (uint16_t)column,
                       .is_row_hidden = in->out.is_row_hidden,
                       .is_date = format.style == SHOWN_DATE};
    grid_set_value(&added, held);
    buffer_add(&in->exact.cells, (span){(const char *)&added, sizeof added});
}

/* Whether a formula's stored value is only a placeholder. A library that cannot compute stores a
 * zero or empty text, and asks for the workbook to be computed when it is opened. */
static bool is_placeholder(const xlsx_reader *in, operand stored)
{
    double number = stored.number;
    if (!in->is_computed_on_opening || stored.kind == OPERAND_FLAG || operand_is_error(stored))
        return false;
    if (stored.kind == OPERAND_TEXT)
        return stored.length == 0 ||
               (digits_read_number(operand_text(stored), &number) && number == 0);
    return stored.kind == OPERAND_NUMBER && number == 0;
}

/* Adds a formula and its cell to the grid, and returns whether it has a stored value. If not, a
 * stand-in holds its place in the workbook until formula_cells_fill() replaces that. */
static bool add_formula(xlsx_reader *in, size_t column, formula added, number_format format)
{
    exact_cells *exact = &in->exact;
    if (is_placeholder(in, added.stored))
        errata_note(in->errata, ERRATUM_FORMULA_PLACEHOLDER);
    else
        added.has_stored = added.stored.kind != OPERAND_BLANK;
    added.cell = count_of(&exact->cells, sizeof(grid_cell));
    added.sheet = count_of(&exact->sheets, sizeof(grid_sheet));
    formula_home home = {(uint32_t)in->out.result.row_count, format};
    buffer_add(&exact->formulas, (span){(const char *)&added, sizeof added});
    buffer_add(&exact->homes, (span){(const char *)&home, sizeof home});
    add_grid_cell(in, column, (operand){0}, format, count_of(&exact->formulas, sizeof added));
    if (!added.has_stored)
        workbook_add_cell(&in->out, column, CELL_UNCALCULATED, SPAN("="), false);
    return added.has_stored;
}

/* The array that fills this column of the row in hand, or NULL. */
static const formula *array_over(const xlsx_reader *in, size_t column)
{
    const exact_cells *exact = &in->exact;
    uint32_t owner = exact->array_owners ? exact->array_owners[column] : 0;
    if (!owner || exact->formulas.failed || exact->cells.failed)
        return NULL;
    const formula *leader = formula_at(in, owner - 1);
    uint32_t top = ((const grid_cell *)exact->cells.bytes)[leader->cell].row;
    return in->row_number - 1 - top < leader->rows ? leader : NULL;
}

static bool add_array_member(xlsx_reader *in, size_t column, const formula *leader, operand stored,
                             number_format format)
{
    formula member = *leader;
    member.stored = stored;
    member.has_stored = false;
    return add_formula(in, column, member, format);
}

/* Gives an array formula its size, and notes which columns it fills. If its range is not sound, it
 * fills only its own cell. */
static void start_array(xlsx_reader *in, const xml_element *written, size_t column, formula *leader)
{
    exact_cells *exact = &in->exact;
    span reference = xml_attribute(written, "ref");
    cell_range range;
    leader->rows = leader->columns = 1;
    if (!range_take(&reference, &range) || range.top != in->row_number || range.left != column ||
        range.bottom > GRID_ROWS || (range.bottom == range.top && range.right == range.left))
        return;
    if (!exact->array_owners)
        exact->array_owners = arena_zeroed(&in->scratch, GRID_COLUMNS, sizeof *exact->array_owners);
    in->out.failed |= !exact->array_owners;
    leader->rows = (uint32_t)(range.bottom - range.top + 1);
    leader->columns = (uint32_t)(range.right - range.left + 1);
    for (size_t each = column; exact->array_owners && each <= range.right; each++)
        exact->array_owners[each] = leader->origin + 1;
    exact->array_bottom = range.bottom > exact->array_bottom ? range.bottom : exact->array_bottom;
    exact->array_end = range.right >= exact->array_end ? range.right + 1 : exact->array_end;
}

/* Handles a formula that the file marks as shared. Its first cell has the text, and the others have
 * only its number. */
static void share_formula(xlsx_reader *in, const xml_element *written, formula *own)
{
    span id = xml_attribute(written, "si");
    const uint32_t *first = own->text.length ? NULL : hash_map_get(&in->exact.shared, id);
    if (first && !in->exact.formulas.failed) {
        own->origin = *first;
        own->text = formula_at(in, *first)->text;
        own->is_subtotal = formula_at(in, *first)->is_subtotal;
    } else if (own->text.length) {
        in->out.failed |= !xlsx_index_as(&in->exact.shared, id, own->origin);
    }
}

static bool calls_subtotal(span text)
{
    while (text.length) {
        span name = span_take_while(&text, ascii_is_letter);
        if (span_first(text) == '(' && span_is_among_ignoring_case(name, "subtotal aggregate"))
            return true;
        if (span_take(&text, "\""))
            span_take_until(&text, '"');
        else
            text = span_after(text, name.length == 0);
    }
    return false;
}

/* Shares the text of the formula above, if this one is a copy of it, and returns whether it is.
 * Libraries write a formula out for each cell where Excel would share it, and sharing saves
 * keeping, parsing and auditing each copy. */
static bool share_with_above(xlsx_reader *in, size_t column, span text, formula *own)
{
    exact_cells *exact = &in->exact;
    uint32_t *above = &exact->models[column % COUNT_OF(exact->models)];
    if (*above && !exact->formulas.failed && !exact->cells.failed) {
        const formula *model = formula_at(in, *above - 1);
        const grid_cell *from = (const grid_cell *)exact->cells.bytes + model->cell;
        buffer_clear(&in->text);
        if (model->text.length <= text.length)
            address_add_shifted(
                &in->text, model->text,
                (shift){(int32_t)(in->row_number - 1 - from->row), (int32_t)column - from->column});
        if (span_equals(buffer_span(&in->text), text)) {
            own->origin = model->origin;
            own->text = model->text;
            own->is_subtotal = model->is_subtotal;
            return true;
        }
    }
    *above = own->origin + 1;
    return false;
}

bool xlsx_keep_cell(xlsx_reader *in, const xml_element *element, size_t column, operand stored,
                    number_format format)
{
    const xml_element *written = xml_child(element, "f");
    span type = xml_attribute(written, "t");
    span text = written ? span_trimmed(written->text) : SPAN("");
    if (text.length == 0 && !span_is_among(type, "shared dataTable")) {
        const formula *leader = array_over(in, column);
        if (leader)
            return add_array_member(in, column, leader, stored, format);
        if (stored.kind != OPERAND_BLANK)
            add_grid_cell(in, column, stored, format, 0);
        return true;
    }
    formula added = {.stored = stored,
                     .origin = count_of(&in->exact.formulas, sizeof added),
                     .spills = xml_attribute(element, "cm").length > 0,
                     .is_data_table = span_is(type, "dataTable")};
    if (type.length || !share_with_above(in, column, text, &added)) {
        added.text = xlsx_keep_text(in, text);
        added.is_subtotal = calls_subtotal(text);
    }
    if (span_is(type, "shared"))
        share_formula(in, written, &added);
    else if (added.is_data_table || span_is(type, "array"))
        start_array(in, written, column, &added);
    return add_formula(in, column, added, format);
}

bool xlsx_fill_arrays(xlsx_reader *in, size_t column, size_t end)
{
    size_t spent = 0;
    for (; in->row_number <= in->exact.array_bottom && column < end && column < in->exact.array_end;
         column++, spent++) {
        const formula *leader = array_over(in, column);
        if (leader) {
            add_array_member(in, column, leader, (operand){0}, (number_format){0});
            spent += BYTES_PER_FILLED_CELL;
        }
    }
    return package_spend(&in->package, spent);
}

bool xlsx_fill_array_rows(xlsx_reader *in, uint32_t end)
{
    in->out.is_row_hidden = false;
    while (in->row_number + 1 < end && in->row_number < in->exact.array_bottom) {
        in->row_number++;
        if (!xlsx_fill_arrays(in, 0, GRID_COLUMNS))
            return false;
        workbook_end_row(&in->out, in->row_number, in->row_number, 0);
    }
    return true;
}

bool xlsx_start_exact_sheet(xlsx_reader *in)
{
    exact_cells *exact = &in->exact;
    if (exact->array_owners)
        memset(exact->array_owners, 0, exact->array_end * sizeof *exact->array_owners);
    exact->array_bottom = exact->array_end = 0;
    memset(exact->models, 0, sizeof exact->models);
    exact->sheet = (grid_sheet){.first_cell = count_of(&exact->cells, sizeof(grid_cell))};
    return hash_map_init(&exact->shared, &in->scratch, 0) || fault_out_of_memory(in->error);
}

void xlsx_end_exact_sheet(xlsx_reader *in, const listed_sheet *listed)
{
    exact_cells *exact = &in->exact;
    exact->sheet.name = listed->name;
    exact->sheet.is_hidden = listed->is_hidden;
    exact->sheet.end_cell = count_of(&exact->cells, sizeof(grid_cell));
    buffer_add(&exact->sheets, (span){(const char *)&exact->sheet, sizeof exact->sheet});
}

/* Moves a list into the workbook's pool. NULL when memory runs out. */
static void *kept_list(xlsx_reader *in, buffer *list)
{
    void *copy = list->failed ? NULL : arena_string(in->out.pool, buffer_span(list));
    buffer_free(list);
    return copy;
}

grid *xlsx_finish_grid(xlsx_reader *in)
{
    exact_cells *exact = &in->exact;
    grid *made = exact->homes.failed ? NULL : arena_alloc(in->out.pool, sizeof *made);
    if (!made)
        return NULL;
    *made = exact->book;
    made->cell_count = count_of(&exact->cells, sizeof(grid_cell));
    made->formula_count = count_of(&exact->formulas, sizeof(formula));
    made->sheet_count = count_of(&exact->sheets, sizeof(grid_sheet));
    made->cells = kept_list(in, &exact->cells);
    made->formulas = kept_list(in, &exact->formulas);
    made->sheets = kept_list(in, &exact->sheets);
    return made->cells && made->formulas && made->sheets ? made : NULL;
}

void xlsx_free_exact(exact_cells *exact)
{
    buffer_free(&exact->cells);
    buffer_free(&exact->formulas);
    buffer_free(&exact->sheets);
    buffer_free(&exact->homes);
}
