/* The audit of runs: cells in a row or a column whose formulas are copies of one another. What
 * breaks a run was most often typed over it, or missed when the others were changed. */
#include "gate/formula/auditing.h"

#include "gate/formula/summands.h"

/* A cell's shape is a number that is the same for formulas that are copies of one another. A typed
 * number has SHAPE_OF_NUMBER, and any other cell has 0. */
enum { SHAPE_OF_NUMBER = 1, LONGEST_BREAK = 2, LEAST_RUN_AT_EDGE = 3 };

/* The cell in hand, and the direction in which its neighbours are looked at. */
typedef struct {
    workbook_audit *job;
    const grid *book;
    uint64_t *shapes; /* of each formula */
    uint32_t sheet;
    const grid_cell *at;
    bool is_across; /* along its row, and not down its column */
} run_audit;

/* A hash of the formula as it would stand in A1, whatever its spaces and its case. */
static uint64_t shape_of_text(workbook_audit *job, const formula *own)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    formula_add_copy(&job->text, job->book, own, &(grid_cell){.row = 0});
    const buffer *copy = &job->text;
    for (size_t i = 0; i < copy->length; i++)
        if (copy->bytes[i] != ' ')
            hash = (hash ^ (uint8_t)ascii_lower(copy->bytes[i])) * UINT64_C(0x100000001b3);
    buffer_clear(&job->text);
    job->lacks_memory |= job->text.failed;
    return hash | 2U;
}

/* The cell at this distance from the one in hand, or NULL. Negative is up, or to the left. */
static const grid_cell *neighbour(const run_audit *in, int distance)
{
    uint32_t row = in->at->row + (uint32_t)(in->is_across ? 0 : distance);
    uint32_t column = in->at->column + (uint32_t)(in->is_across ? distance : 0);
    uint32_t near = (uint32_t)(in->at - in->book->cells);
    return row < GRID_ROWS && column < GRID_COLUMNS
               ? grid_find(in->book, in->sheet, row, column, &near)
               : NULL;
}

static uint64_t shape_at(const run_audit *in, int distance)
{
    const grid_cell *cell = distance ? neighbour(in, distance) : in->at;
    if (cell && cell->formula)
        return in->shapes[cell->formula - 1];
    return cell && cell->kind == OPERAND_NUMBER ? SHAPE_OF_NUMBER : 0;
}

/* Whether a formula only adds up cells in the direction of the run, as a subtotal among its lines
 * does. */
static bool is_subtotal(const run_audit *in, const grid_cell *at)
{
    summands terms;
    summands_find(at->formula ? audit_parse(in->job, grid_formula_of(in->book, at), at) : NULL,
                  &terms);
    const area *first = &terms.each[0];
    if (!terms.is_pure)
        return false;
    return in->is_across ? first->top == at->row && first->bottom == at->row
                         : first->left == at->column && first->right == at->column;
}

/* If the cell in hand is a short break in a run, this gives the distance to the formula before the
 * break, and otherwise 0. Rows that take turns, such as planned and actual, are no break. Nor is
 * what stands between two totals, such as a tax. */
static int find_run_around(const run_audit *in)
{
    uint64_t own = shape_at(in, 0);
    int before = -1;
    int after = 1;
    int longest = in->is_across ? 1 : LONGEST_BREAK;
    while (own == SHAPE_OF_NUMBER && after - before <= longest && shape_at(in, before) == own)
        before--;
    while (own == SHAPE_OF_NUMBER && after - before <= longest && shape_at(in, after) == own)
        after++;
    uint64_t run = shape_at(in, before);
    if (run <= SHAPE_OF_NUMBER || run == own || shape_at(in, after) != run)
        return 0;
    uint64_t outer[] = {shape_at(in, before - 1), shape_at(in, after + 1)};
    if (outer[0] == run || outer[1] == run)
        return before;
    bool takes_turns = outer[0] == own || outer[1] == own;
    return in->is_across || takes_turns || is_subtotal(in, neighbour(in, before)) ? 0 : before;
}

/* What a formula refers to, if it stands in the cell in hand: numbers in that row, other rows of
 * that column, and cells of that row that hold no number. */
typedef struct {
    size_t in_row, elsewhere_in_column, blank;
} reference_count;

static void count_references(const run_audit *in, const formula_node *node, reference_count *count)
{
    for (const formula_node *each = node->first; each; each = each->next)
        count_references(in, each, count);
    const area *range = node->value.kind == OPERAND_AREA ? node->value.area : NULL;
    if (!range || range->sheet != in->sheet)
        return;
    if (range->top == in->at->row && range->bottom == range->top) {
        grid_walk walk = grid_walk_start(in->book, *range, (uint32_t)(in->at - in->book->cells),
                                         &in->job->steps);
        const grid_cell *first = grid_walk_next(&walk);
        *(first && first->kind == OPERAND_NUMBER ? &count->in_row : &count->blank) += 1;
    } else {
        count->elsewhere_in_column +=
            range->left <= in->at->column && range->right >= in->at->column;
    }
}

/* Counts the references that the formula of `model` would have if it were copied to the cell in
 * hand. */
static reference_count references_of(const run_audit *in, const grid_cell *model)
{
    reference_count count = {0};
    const formula_node *root = audit_parse(in->job, grid_formula_of(in->book, model), in->at);
    if (root)
        count_references(in, root, &count);
    return count;
}

/* If a run ends just above or below the cell in hand, and its formula would work in this row too,
 * this gives the distance to it, and otherwise 0. An opening balance, a markup and a total all rest
 * on other rows, and so are no break. */
static int find_run_at_edge(const run_audit *in)
{
    for (int side = -1; side <= 1 && !in->is_across && !in->at->is_date; side += 2) {
        uint64_t run = shape_at(in, side);
        int length = 1;
        if (run <= SHAPE_OF_NUMBER || run == shape_at(in, 0) ||
            shape_at(in, -side) == shape_at(in, 0))
            continue;
        while (length < LEAST_RUN_AT_EDGE && shape_at(in, side * (length + 1)) == run)
            length++;
        reference_count copied = length == LEAST_RUN_AT_EDGE
                                     ? references_of(in, neighbour(in, side))
                                     : (reference_count){0};
        if (copied.in_row && !copied.blank && !copied.elsewhere_in_column &&
            !(in->at->formula && references_of(in, in->at).elsewhere_in_column))
            return side;
    }
    return 0;
}

/* Whether the cell in hand is a markup such as VAT. That rests on its own column, and its row lacks
 * what the run's formula would read. */
static bool is_markup(const run_audit *in, const grid_cell *model)
{
    return !in->is_across && in->at->formula && references_of(in, in->at).elsewhere_in_column &&
           references_of(in, model).blank;
}

/* Reports the cell in hand if it breaks a run in this direction. Returns true if that settles the
 * cell: it was reported, or it is part of a run. */
static bool check_direction(run_audit *in, bool is_across)
{
    in->is_across = is_across;
    uint64_t own = shape_at(in, 0);
    if (own > SHAPE_OF_NUMBER && (shape_at(in, -1) == own || shape_at(in, 1) == own))
        return true;
    int distance = find_run_around(in);
    distance = distance ? distance : find_run_at_edge(in);
    if (!distance || is_subtotal(in, in->at) || is_markup(in, neighbour(in, distance)))
        return false;
    workbook_audit *job = in->job;
    if (in->at->formula)
        audit_add_formula(job, grid_formula_of(in->book, in->at), in->at);
    else
        audit_add_value(job, in->at);
    buffer_printf(&job->text, " %s the formulas %s it, which here would be ",
                  in->at->formula ? "differs from" : "is typed among",
                  is_across ? "beside" : "above or below");
    audit_add_formula(job, grid_formula_of(in->book, neighbour(in, distance)), in->at);
    audit_add(job, in->at->formula ? FAULT_ODD_IN_RUN : FAULT_TYPED_IN_RUN, in->at);
    return true;
}

/* Checks a cell down its column, and then along its row. A typed number with another above or below
 * it is in a column of inputs, and may well stand between two like formulas. */
static void check_cell(run_audit *in)
{
    if (!shape_at(in, 0) || check_direction(in, false))
        return;
    if (in->at->formula ||
        (shape_at(in, -1) != SHAPE_OF_NUMBER && shape_at(in, 1) != SHAPE_OF_NUMBER))
        check_direction(in, true);
}

void audit_runs(workbook_audit *job)
{
    const grid *book = job->book;
    run_audit in = {job, book,
                    .shapes = arena_zeroed(&job->lasting, book->formula_count, sizeof *in.shapes)};
    bool *has_formulas = arena_zeroed(&job->lasting, GRID_COLUMNS, sizeof *has_formulas);
    job->lacks_memory |= !in.shapes || !has_formulas;
    for (uint32_t i = 0; i < book->formula_count && audit_spend(job, 1); i++) {
        const formula *own = &book->formulas[i];
        if (!own->rows)
            in.shapes[i] = own->origin == i ? shape_of_text(job, own) : in.shapes[own->origin];
        has_formulas[book->cells[own->cell].column] = true;
    }
    for (; in.sheet < book->sheet_count; in.sheet++) {
        const grid_sheet *sheet = &book->sheets[in.sheet];
        for (uint32_t i = sheet->first_cell; i < sheet->end_cell && audit_spend(job, 1); i++) {
            in.at = &book->cells[i];
            if (has_formulas[in.at->column] || (i > sheet->first_cell && in.at[-1].formula &&
                                                i + 1 < sheet->end_cell && in.at[1].formula))
                check_cell(&in);
        }
    }
}
