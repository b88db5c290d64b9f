#include "gate/sheet/formula_cells.h"

#include "gate/formula/calculation.h"
#include "gate/formula/cell_words.h"
#include "gate/formula/digits.h"
#include "gate/formula/summands.h"
#include "gate/formula/trees.h"

typedef struct {
    const grid *exact;
    arena *pool;
    formula_trees trees;
    buffer digits, text;
    bool lacks_memory;
} cell_filler;

/* Spells a formula's result in `text` as the reader spells a stored value, and gives its kind. A
 * formula with no value is spelt as itself. */
static cell_kind spell(cell_filler *in, const formula *own, number_format format)
{
    operand result = grid_value(&in->exact->cells[own->cell]);
    cell_kind kind = operand_is_error(result) ? CELL_ERROR : CELL_TEXT;
    buffer_clear(&in->text);
    buffer_clear(&in->digits);
    if (!own->has_value) {
        buffer_add_byte(&in->text, '=');
        formula_add_text(&in->text, in->exact, own);
        in->text.length = text_prefix(buffer_span(&in->text), LIMIT_SHOWN_CHARACTERS + 1).length;
        return CELL_UNCALCULATED;
    }
    if (result.kind != OPERAND_NUMBER) {
        operand_add_shown(&in->text, result);
        return result.kind == OPERAND_FLAG ? CELL_FLAG : kind;
    }
    digits_add_general(&in->digits, result.number);
    xlsx_add_number(&in->text, buffer_span(&in->digits), format, in->exact->counts_from_1904,
                    &kind);
    return kind;
}

static void fill_cell(cell_filler *in, const formula *own, number_format format, cell *shown_cell)
{
    shown_cell->kind = (uint8_t)spell(in, own, format);
    span text = text_trimmed(buffer_span(&in->text));
    const char *copy = arena_string(in->pool, text);
    in->lacks_memory |= !copy || in->text.failed || in->digits.failed;
    shown_cell->bytes = copy ? copy : "";
    shown_cell->length = copy ? (uint32_t)text.length : 0;
    if (shown_cell->length)
        number_format_apply(format, shown_cell);
}

/* Marks a cell whose formula only adds up cells above it, or below it, which is a sign of a
 * total. */
static void mark_sum(cell_filler *in, const formula *own, cell *shown_cell)
{
    enum { LONGEST_SUM = 512 };
    const grid_cell *at = &in->exact->cells[own->cell];
    summands terms;
    if (own->rows || own->text.length > LONGEST_SUM || !summands_may_be_in(own->text))
        return;
    summands_find(formula_trees_get(&in->trees, own, at), &terms);
    bool is_own_column = terms.is_pure;
    for (size_t i = 0; i < terms.count; i++)
        is_own_column &= terms.each[i].sheet == own->sheet && terms.each[i].left == at->column &&
                         terms.each[i].right == at->column;
    shown_cell->sums_above = is_own_column && terms.each[0].bottom < at->row;
    shown_cell->sums_below = is_own_column && terms.each[0].top > at->row;
    in->lacks_memory |= in->trees.parser.lacks_memory;
}

bool formula_cells_fill(workbook *book, const formula_home *homes, errata_set *met, arena *pool)
{
    cell_filler in = {book->exact, pool, .trees.parser.book = book->exact};
    for (uint32_t i = 0; i < in.exact->formula_count && !in.lacks_memory; i++) {
        const formula *own = &in.exact->formulas[i];
        const grid_cell *at = &in.exact->cells[own->cell];
        const sheet_row *row = homes[i].row < book->row_count ? &book->rows[homes[i].row] : NULL;
        if (!own->has_stored || own->differs || own->doubt)
            errata_note(met, ERRATUM_FORMULA_VALUES);
        if (!row || row->number != at->row + 1 || row->sheet->index != own->sheet ||
            !row_cell(row, at->column).in)
            continue;
        cell *shown_cell = workbook_own_cell(row_cell(row, at->column));
        shown_cell->is_formula = true;
        shown_cell->is_unchecked = own->doubt != NULL;
        if (!own->has_stored) {
            fill_cell(&in, own, homes[i].format, shown_cell);
            book->text_bytes += shown_cell->length;
        }
        mark_sum(&in, own, shown_cell);
    }
    workbook_drop_blanks(book);
    buffer_free(&in.digits);
    buffer_free(&in.text);
    formula_trees_free(&in.trees);
    return !in.lacks_memory;
}

static void add_doubt(buffer *out, const grid *exact, const formula *own)
{
    const formula *origin = &exact->formulas[own->doubt->formula];
    buffer_add_string(out, "it rests on ");
    doubt_add_words(out, own->doubt);
    if (origin != own)
        buffer_printf(out, ", in %s", grid_cell_name(exact, origin->cell).text);
    if (own->doubt->kind == DOUBT_TODAY && !own->has_value)
        buffer_add_string(out, "; give the date with --as-of");
}

void formula_cells_add_doubt(buffer *out, cell_place place)
{
    const grid *exact = place.row->sheet->exact;
    uint32_t near = 0;
    const grid_cell *at =
        grid_find(exact, place.row->sheet->index, place.row->number - 1, place.in->column, &near);
    if (at && at->formula && grid_formula_of(exact, at)->doubt)
        add_doubt(out, exact, grid_formula_of(exact, at));
}

typedef struct {
    const workbook *book;
    arena *pool;
    reading *result;
    buffer text;
} formula_notes;

static bool add_note(formula_notes *in, note_kind kind, const formula *own)
{
    return reading_add_built_note(in->result, in->pool, kind, in->book->cell_count + own->cell,
                                  &in->text);
}

static bool note_difference(formula_notes *in, const formula *own, size_t more)
{
    const grid *exact = in->book->exact;
    const grid_cell *at = &exact->cells[own->cell];
    formula_add_text(&in->text, exact, own);
    shown written = text_show(buffer_span(&in->text));
    buffer_clear(&in->text);
    buffer_add_string(&in->text, "the stored value is ");
    cell_add_words(&in->text, exact, at, own->stored);
    buffer_printf(&in->text, ", but =%s gives ", written.text);
    cell_add_words(&in->text, exact, at, grid_value(at));
    buffer_add_string(&in->text, "; recalculate the workbook and save it");
    if (more)
        buffer_printf(&in->text, " (%zu more stored values differ)", more);
    return add_note(in, NOTE_STORED_DIFFERS, own);
}

static bool note_differences(formula_notes *in)
{
    const grid *exact = in->book->exact;
    size_t count = 0;
    for (uint32_t i = 0; i < exact->formula_count; i++)
        count += exact->formulas[i].differs;
    for (size_t i = 0, told = 0; told < count && told < LIMIT_LISTED_DIFFERENCES; i++) {
        if (!exact->formulas[i].differs)
            continue;
        told++;
        if (!note_difference(in, &exact->formulas[i],
                             told == LIMIT_LISTED_DIFFERENCES ? count - told : 0))
            return false;
    }
    return true;
}

/* Adds one note for all the doubtful formulas that have a value, or for all that have none. */
static bool note_doubts(formula_notes *in, bool has_value)
{
    const grid *exact = in->book->exact;
    const formula *first = NULL;
    size_t count = 0;
    for (const formula *each = exact->formulas; each < exact->formulas + exact->formula_count;
         each++)
        if (each->doubt && each->has_value == has_value && count++ == 0)
            first = each;
    if (!first)
        return true;
    buffer_printf(&in->text, "%s could not be %s: ", grid_cell_name(exact, first->cell).text,
                  has_value ? "checked" : "computed");
    add_doubt(&in->text, exact, first);
    if (count > 1)
        buffer_printf(&in->text, ". Nor could %zu more", count - 1);
    return add_note(in, NOTE_FORMULAS_IN_DOUBT, first);
}

static bool note_today(formula_notes *in)
{
    const grid *exact = in->book->exact;
    for (const formula *each = exact->formulas; each < exact->formulas + exact->formula_count;
         each++) {
        if (each->takes_today) {
            buffer_add_string(&in->text, "TODAY and NOW have no stored value, and were given the "
                                         "date that the workbook is judged as of");
            return add_note(in, NOTE_FORMULAS_IN_DOUBT, each);
        }
    }
    return true;
}

bool formula_cells_note(const workbook *book, arena *pool, reading *result)
{
    formula_notes in = {book, pool, .result = result};
    bool ok = !book->exact || (note_doubts(&in, true) && note_doubts(&in, false) &&
                               note_today(&in) && note_differences(&in));
    buffer_free(&in.text);
    return ok;
}
