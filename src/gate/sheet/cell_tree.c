#include "gate/sheet/cell_tree.h"

#include "formats/builder.h"
#include "gate/formula/address.h"
#include "gate/formula/audit.h"
#include "gate/formula/digits.h"
#include "gate/sheet/formula_cells.h"

static bool refuse_other_file(fault *error)
{
    return fault_set(error, "this policy judges the cells and formulas of a workbook, and only an "
                            ".xlsx file keeps those");
}

static value value_of(tree_builder *out, operand single)
{
    if (single.kind == OPERAND_FLAG)
        return builder_flag(out, single.number != 0);
    if (single.kind != OPERAND_NUMBER)
        return builder_text(out, operand_text(single));
    digits_add_general(&out->spelling, single.number);
    return builder_spelt(out, VALUE_NUMBER);
}

/* The object for one cell. A formula with a doubt gets no `value`, even if a stored one stands in
 * for it, since that was not checked. */
static value read_cell(const grid *exact, const grid_cell *at, tree_builder *out)
{
    const formula *own = grid_formula_of(exact, at);
    size_t mark = builder_open(out);
    column_add_name(&out->spelling, at->column);
    buffer_add_count(&out->spelling, at->row + 1);
    builder_put(out, SPAN("ref"), builder_spelt(out, VALUE_TEXT));
    if (!own || !own->doubt)
        builder_put(out, SPAN("value"), value_of(out, grid_value(at)));
    if (own) {
        buffer_add_byte(&out->spelling, '=');
        formula_add_text(&out->spelling, exact, own);
        builder_put(out, SPAN("formula"), builder_spelt(out, VALUE_TEXT));
    }
    if (own && own->has_stored)
        builder_put(out, SPAN("stored"), value_of(out, own->stored));
    return builder_close_object(out, mark);
}

static value read_sheet(const workbook *book, const grid_sheet *own, tree_builder *out)
{
    size_t object = builder_open(out);
    size_t start = out->offset = book->cell_count + own->first_cell;
    builder_put(out, SPAN("name"), builder_text(out, own->name));
    builder_put(out, SPAN("hidden"), builder_flag(out, own->is_hidden));
    size_t list = builder_open(out);
    for (uint32_t i = own->first_cell; i < own->end_cell; i++) {
        out->offset = book->cell_count + i;
        builder_add(out, read_cell(book->exact, &book->exact->cells[i], out));
    }
    out->offset = start;
    builder_put(out, SPAN("cells"), builder_close_list(out, list));
    return builder_close_object(out, object);
}

/* Gives the size of the tree, or refuses it. Each cell of a shared formula gets its own copy of the
 * text, so a small file could make a huge tree. */
static bool check_size(const workbook *book, size_t *size, fault *error)
{
    uint64_t bytes = book->exact->cell_count * (uint64_t)sizeof(grid_cell);
    for (uint32_t i = 0; i < book->exact->formula_count; i++)
        bytes += book->exact->formulas[i].text.length;
    *size = workbook_size(book) + (size_t)bytes;
    return bytes <= formula_allowance(book->unpacked_bytes) ||
           fault_set(error, "the shared formulas, written out for each cell, are past the limit "
                            "for a workbook of this size");
}

bool cell_tree_read(const workbook *book, arena *pool, reading *result, fault *error)
{
    *result = (reading){.family = FAMILY_SHEET, .source.places = &book->places};
    if (!book->exact)
        return refuse_other_file(error);
    if (!check_size(book, &result->size, error))
        return false;
    tree_builder out = {.pool = pool, .failed = !formula_cells_note(book, pool, result)};
    size_t root = builder_open(&out);
    for (uint32_t i = 0; i < book->exact->sheet_count; i++)
        builder_add(&out, read_sheet(book, &book->exact->sheets[i], &out));
    out.offset = 0;
    builder_put(&out, SPAN("sheets"), builder_close_list(&out, root));
    result->root = builder_close_object(&out, root);
    return builder_finish(&out, error);
}

bool cell_tree_audit(const reading *document, arena *pool, value *faults, fault *error)
{
    const workbook *book = workbook_of_reading(document);
    if (!book || !book->exact)
        return refuse_other_file(error);
    return audit_workbook(book->exact, book->unpacked_bytes, book->cell_count, pool, faults, error);
}
